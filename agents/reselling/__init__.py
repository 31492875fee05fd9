"""Running the install as a service: each clinic's monthly usage, and the operator's API."""
