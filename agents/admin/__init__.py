"""The admin's pages for the assistant, Try it, usage and the operator's view of the clinics."""

from agents.admin import assistant, call_log, knowledge, media, new_clinic, usage
from agents.voice import admin as voice

__all__ = ["assistant", "call_log", "knowledge", "media", "new_clinic", "usage", "voice"]
