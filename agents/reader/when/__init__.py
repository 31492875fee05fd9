"""From the words that say when, to the windows of a request."""
