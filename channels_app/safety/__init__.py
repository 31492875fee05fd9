"""Rules that act on a message as it is stored, so that they work with no worker, no model and any responder."""
