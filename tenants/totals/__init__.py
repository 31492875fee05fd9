"""Counting once for each day that is over, so that a page need not read a year of rows."""
