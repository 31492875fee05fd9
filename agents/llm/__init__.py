"""Talking to a language model: the client, the tool loop, tool schemas and the budget."""
