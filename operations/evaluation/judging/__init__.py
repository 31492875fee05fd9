"""What counts as a failure or a broken guarantee."""
