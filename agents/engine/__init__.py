"""Running a turn: taking the chat's lease, screening, choosing a responder and applying its outcome."""
