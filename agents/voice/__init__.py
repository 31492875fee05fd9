"""Phone calls, in which Vapi hears and speaks while the same dialogue as in a chat does the work."""
