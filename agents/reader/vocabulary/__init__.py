"""The words that the reader knows, in a file for each language."""
