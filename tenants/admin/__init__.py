"""The base of every admin page, and the pages for the clinic, its staff and its webhooks."""

from tenants.admin import attention, clinic, install
from tenants.admin.accounts import invitations, staff, users
from tenants.admin.events import deliveries, webhooks

__all__ = ["attention", "clinic", "deliveries", "install", "invitations", "staff", "users", "webhooks"]
