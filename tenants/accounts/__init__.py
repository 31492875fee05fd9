"""Getting in: invitations, logging in, a second factor, and forgotten passwords."""
