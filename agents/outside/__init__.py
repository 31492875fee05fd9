"""An agent that the clinic runs itself, reached by a signed call."""
