from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SchedulingConfig(AppConfig):
    name = "scheduling"
    verbose_name = _("Schedule")

    def ready(self) -> None:
        from scheduling.calendars.feed import revoke_feeds_known_to
        from scheduling.models import Holiday, PatientField, Policy, WebBooking
        from scheduling.web.requests import refuse_to_resolve
        from tenants.accounts.staff import member_leaving
        from tenants.attention import item_resolving
        from tenants.clinics.revisions import revise_with

        member_leaving.connect(revoke_feeds_known_to)
        item_resolving.connect(refuse_to_resolve, sender=WebBooking)
        revise_with(Holiday, PatientField, Policy)
