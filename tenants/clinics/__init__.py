"""A clinic's own settings: its record, hours, limits and standard texts."""
