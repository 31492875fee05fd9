"""How the admin writes dates and numbers in each language."""
