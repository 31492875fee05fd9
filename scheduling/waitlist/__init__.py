"""Filling the times that cancellations leave."""
