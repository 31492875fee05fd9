"""The clinic's numbers at their providers: adding, configuring, connecting and checking them."""
