from agents.admin import assistant, calls, new_clinic, usage

__all__ = ["assistant", "calls", "new_clinic", "usage"]
