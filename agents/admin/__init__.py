from agents.admin import assistant, usage

__all__ = ["assistant", "usage"]
