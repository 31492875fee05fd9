"""Finding free times, offering them, and saying why one cannot be had."""
