from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AgentsConfig(AppConfig):
    name = "agents"
    verbose_name = _("Assistant")

    def ready(self) -> None:
        from agents.receptionist.clinic_data import SOURCES
        from tenants.clinics.revisions import revise_with

        revise_with(*SOURCES)
