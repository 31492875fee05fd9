from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate, pre_migrate


class DashboardConfig(AppConfig):
    name = "dashboard"

    def ready(self) -> None:
        from dashboard.totals import triggers

        # Only apps with models are sent these signals.
        sender = apps.get_app_config("tenants")
        pre_migrate.connect(triggers.before_migrating, sender=sender)
        post_migrate.connect(triggers.after_migrating, sender=sender)
