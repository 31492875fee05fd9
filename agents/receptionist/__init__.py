"""The built-in receptionist: a language model that chooses which step of the dialogue comes next."""
