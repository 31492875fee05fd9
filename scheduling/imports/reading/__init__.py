"""From a file's bytes to what each of its rows says."""
