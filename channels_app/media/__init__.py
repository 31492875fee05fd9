"""A message's files: fetching, storing and serving them."""
