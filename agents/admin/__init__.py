from agents.admin import assistant, calls, media, new_clinic, usage

__all__ = ["assistant", "calls", "media", "new_clinic", "usage"]
