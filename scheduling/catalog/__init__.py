"""What can be booked, and the clinic's rules for booking it."""
