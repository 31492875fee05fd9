"""The throwaway install, clinic and clock that a conversation runs in."""
