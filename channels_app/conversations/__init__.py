"""A chat's state: who has it, the assistant's silences, handoffs and what staff do in the inbox."""
