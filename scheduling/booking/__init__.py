"""Making and changing appointments."""
