"""Pages for writing first: to one person, to a list, and the scores that patients give."""
