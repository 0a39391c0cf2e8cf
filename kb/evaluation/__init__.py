"""Measuring rule bases: by the event arguments that they find, and on labelled rules."""
