"""One message to a list of patients: who is on it, feeding it to the send queue, and its results."""
