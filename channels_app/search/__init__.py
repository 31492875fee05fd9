"""Finding messages by their words, through each database's own full-text index."""
