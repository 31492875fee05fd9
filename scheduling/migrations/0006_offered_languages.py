from typing import Any

from babel.languages import get_official_languages
from django.db import migrations

USUAL = {"BR": {"pt-br", "en", "es"}, "US": {"en", "es"}}
CODES = {"pt": "pt-br", "en": "en", "es": "es"}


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


class Migration(migrations.Migration):
    dependencies = [("scheduling", "0005_languages"), ("channels_app", "0004_languages"), ("tenants", "0008_languages")]

    operations = [migrations.RunPython(offer_languages, migrations.RunPython.noop)]
