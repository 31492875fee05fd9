"""The conversation as code conducts it: every offer, read-back and confirmation is written here."""
