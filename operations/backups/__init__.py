"""A whole install in one zip, which restores into either kind of database and into any later release."""
