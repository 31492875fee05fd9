"""Which times are free, and why another is not."""
