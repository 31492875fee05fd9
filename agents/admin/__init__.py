from agents.admin import assistant, calls, media, new_clinic, usage
from agents.voice import admin as voice

__all__ = ["assistant", "calls", "media", "new_clinic", "usage", "voice"]
