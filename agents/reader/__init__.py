"""Reading a patient's words with no model."""
