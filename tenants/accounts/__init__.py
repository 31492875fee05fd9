"""Who may act for a clinic: staff and their roles, logging in, invitations and API keys."""
