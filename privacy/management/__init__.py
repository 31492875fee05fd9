"""The command that rotates encryption keys."""
