from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.translation import gettext_lazy as _

from common.sequences import remember_sequences, restore_sequences


class TenantsConfig(AppConfig):
    name = "tenants"
    verbose_name = _("Clinic")

    def ready(self) -> None:
        pre_migrate.connect(remember_sequences, self)
        post_migrate.connect(restore_sequences, self)
