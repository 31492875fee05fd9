from typing import Any

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction

from common.fields import encrypted_fields
from tenants.scope import all_clinics


class Command(BaseCommand):
    help = "Encrypt every stored secret again with the first of ENCRYPTION_KEYS. It is safe while Balcão runs."

    def handle(self, *args: Any, **options: Any) -> None:
        # A shell that lacks the setting has only the old key. Reporting success there would invite dropping a key still
        # in use.
        if len(settings.ENCRYPTION_KEYS) < 2:
            raise CommandError("Nothing was changed. Run this with ENCRYPTION_KEYS set to the new key, then the old.")
        with all_clinics():
            count = sum(self._rewrite(model) for model in apps.get_models() if not model._meta.proxy)
        self.stdout.write(f"{count} rows now need only the first key.")

    def _rewrite(self, model: Any) -> int:
        names = [field.name for field in encrypted_fields(model)]
        ids = list(model.objects.values_list("pk", flat=True)) if names else []
        for pk in ids:
            row = model.objects.filter(pk=pk)
            try:
                with transaction.atomic():
                    for values in row.select_for_update().values(*names):
                        row.update(**values)
            except InvalidToken as error:
                raise CommandError(f"No key opens {model.__name__} {pk}. List the old key after the new.") from error
        return len(ids)
