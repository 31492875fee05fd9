"""Which patient and visit each row is, and writing what is new."""
