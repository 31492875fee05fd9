from contextlib import suppress
from typing import Any

from django.core import signing
from django.db import migrations

OLD, NEW = "tenants.roles.RoleBackend", "tenants.accounts.roles.RoleBackend"
SALT = "django.contrib.sessions.SessionStore"


def keep_everyone_logged_in(apps: Any, editor: Any) -> None:
    """A session stores the import path of the backend that logged it in, and that module has moved."""
    for session in apps.get_model("sessions", "Session").objects.all():
        with suppress(signing.BadSignature):  # signed with an earlier SECRET_KEY
            data = signing.loads(session.session_data, salt=SALT)
            if data.get("_auth_user_backend") == OLD:
                session.session_data = signing.dumps({**data, "_auth_user_backend": NEW}, salt=SALT, compress=True)
                session.save()


class Migration(migrations.Migration):
    dependencies = [("tenants", "0002_restores"), ("sessions", "0001_initial")]

    operations = [migrations.RunPython(keep_everyone_logged_in, migrations.RunPython.noop)]
