"""Template tags that show patients beside a conversation."""
