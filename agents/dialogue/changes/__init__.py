"""The steps of one change: what is missing, its read-back, and making it on a yes."""
