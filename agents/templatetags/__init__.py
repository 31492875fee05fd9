"""Template tags that show the assistant's work in the inbox."""
