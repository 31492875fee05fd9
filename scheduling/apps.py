from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _


class SchedulingConfig(AppConfig):
    name = "scheduling"
    verbose_name = _("Schedule")

    def ready(self) -> None:
        from scheduling import overlap_guard
        from scheduling.calendars.feed import revoke_feeds_known_to
        from scheduling.models import Holiday, PatientField, Policy, WebBooking
        from scheduling.web.requests import refuse_to_resolve
        from tenants.accounts.staff import member_leaving
        from tenants.attention import item_resolving
        from tenants.clinics.revisions import revise_with

        member_leaving.connect(revoke_feeds_known_to)
        item_resolving.connect(refuse_to_resolve, sender=WebBooking)
        revise_with(Holiday, PatientField, Policy)
        post_migrate.connect(overlap_guard.restore_triggers, sender=self)
