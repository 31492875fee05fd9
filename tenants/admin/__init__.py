"""The base of every admin page, and the pages for the clinic, its staff and its webhooks."""

from tenants.admin import attention, clinic, install, keys
from tenants.admin.accounts import invitations, staff, users
from tenants.admin.events import deliveries, webhooks

__all__ = ["attention", "clinic", "deliveries", "install", "invitations", "keys", "staff", "users", "webhooks"]
