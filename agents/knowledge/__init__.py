"""The clinic's own knowledge: its documents and common questions, their search, and what found no answer."""
