"""Finding the clinic's services, professionals and plans, and the phone's patients, in a message."""
