from agents.admin import assistant, calls, usage

__all__ = ["assistant", "calls", "usage"]
