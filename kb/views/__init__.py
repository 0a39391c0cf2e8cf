"""Results as people see them: tables, CSV, JSON Lines, HTML."""
