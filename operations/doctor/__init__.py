"""Finding out what is wrong with an install or a clinic, by trying it."""
