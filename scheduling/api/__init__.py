"""The API's routes for the catalogue, patients, availability and appointments."""
