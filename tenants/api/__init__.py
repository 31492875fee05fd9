"""The base of every API route, and the routes for attention items and webhooks."""
