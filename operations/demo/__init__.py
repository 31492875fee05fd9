"""The large example clinic, loaded with a lived-in agenda and inbox."""
