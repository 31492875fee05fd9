"""The people who write: finding and merging them, their access and their consent."""
