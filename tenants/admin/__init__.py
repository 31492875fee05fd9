from tenants.admin import attention, clinic, deliveries, install, invitations, staff, users, webhooks

__all__ = ["attention", "clinic", "deliveries", "install", "invitations", "staff", "users", "webhooks"]
