"""Received files: fetched and kept, then transcribed or read, in a queue of their own."""
