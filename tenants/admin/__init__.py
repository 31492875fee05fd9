from tenants.admin import attention, clinic, keys, staff, users

__all__ = ["attention", "clinic", "keys", "staff", "users"]
