"""Pages for staff, their invitations and the accounts of the install."""
