"""Who plays the patient: a script or a model."""
