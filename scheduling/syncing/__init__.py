"""Keeping step with a vendor's system: its catalog and its visits come here, and confirmations go back."""
