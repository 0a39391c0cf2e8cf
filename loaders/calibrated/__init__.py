"""The default way to learn: pool candidate rules, and give each a calibrated confidence."""
