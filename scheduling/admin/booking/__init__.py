"""The agenda, the list of appointments, and the forms that book and move them."""
