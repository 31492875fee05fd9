"""Whether an answer to a read-back is a yes, for chat and phone, with a model or with none."""
