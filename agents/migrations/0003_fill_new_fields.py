"""Every app's changes to the rows of format 1. PostgreSQL cannot alter a table in the transaction that changed its rows."""

from contextlib import suppress
from typing import Any

from babel.languages import get_official_languages
from django.core import signing
from django.db import migrations

OLD_BACKEND, NEW_BACKEND = "tenants.roles.RoleBackend", "tenants.accounts.roles.RoleBackend"
SALT = "django.contrib.sessions.SessionStore"
USUAL = {"BR": {"pt-br", "en", "es"}, "US": {"en", "es"}}
CODES = {"pt": "pt-br", "en": "en", "es": "es"}
OLD_PACE = {"min_interval_ms": 3000, "jitter_ms": 2000, "max_per_minute": 20}


def keep_everyone_logged_in(apps: Any, editor: Any) -> None:
    """A session stores the import path of the backend that logged it in, and that module has moved."""
    for session in apps.get_model("sessions", "Session").objects.all():
        with suppress(signing.BadSignature):  # signed with an earlier SECRET_KEY
            data = signing.loads(session.session_data, salt=SALT)
            if data.get("_auth_user_backend") == OLD_BACKEND:
                session.session_data = signing.dumps(
                    {**data, "_auth_user_backend": NEW_BACKEND}, salt=SALT, compress=True
                )
                session.save()


def offer_languages(apps: Any, editor: Any) -> None:
    """Each clinic offers what is usual in its country, and any language that it has a contact or a text in."""
    contacts = apps.get_model("channels_app", "Contact")._base_manager.exclude(language="")
    texts = apps.get_model("scheduling", "MessageText")._base_manager
    for clinic in apps.get_model("tenants", "Clinic").objects.all():
        official = get_official_languages(clinic.country, de_facto=True)
        offered = {clinic.language, *USUAL.get(clinic.country, {"en", *(CODES.get(tag, "en") for tag in official)})}
        for rows in (contacts.filter(is_test=False), texts):
            offered.update(rows.filter(clinic=clinic).values_list("language", flat=True).distinct())
        clinic.patient_languages = sorted(offered)
        clinic.save(update_fields=["patient_languages"])
    # Who set a stored language is unknown, so each counts as chosen.
    contacts.update(is_language_chosen=True)


def give_new_defaults(apps: Any, editor: Any) -> None:
    """Only to the numbers that never changed the old ones."""
    numbers = apps.get_model("channels_app", "Instance")._base_manager
    numbers.exclude(debounce_ms=2500).update(adapts_debounce=False)
    for provider, most in {"meta": 1200, "wts": 100}.items():
        numbers.filter(provider=provider, **OLD_PACE).update(min_interval_ms=0, jitter_ms=0, max_per_minute=most)


def guess_whose_key(apps: Any, editor: Any) -> None:
    """Earlier requests did not record whose key they used, so the clinic's present setting stands for them all."""
    with_own_model = apps.get_model("agents", "Assistant")._base_manager.exclude(base_url="", api_key="")
    requests = apps.get_model("agents", "ModelUsage")._base_manager
    requests.filter(clinic__in=with_own_model.values("clinic")).update(on_own_key=True)


class Migration(migrations.Migration):
    replaces = [
        ("tenants", "0003_session_backend"),
        ("scheduling", "0006_offered_languages"),
        ("channels_app", "0011_shorter_waits"),
        ("agents", "0010_monthly_usage"),
    ]

    dependencies = [("agents", "0002_since_format_1"), ("sessions", "0001_initial")]

    operations = [
        migrations.RunPython(keep_everyone_logged_in, migrations.RunPython.noop),
        migrations.RunPython(offer_languages, migrations.RunPython.noop),
        migrations.RunPython(give_new_defaults, migrations.RunPython.noop),
        migrations.RunPython(guess_whose_key, migrations.RunPython.noop),
    ]
