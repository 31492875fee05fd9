from django.apps import apps as installed
from django.contrib import admin
from django.contrib.admin import apps


class AdminConfig(apps.AdminConfig):
    default_site = "dashboard.site.BalcaoAdminSite"

    def ready(self) -> None:
        super().ready()
        # Roles take the place of groups, and beat's schedule comes from the settings.
        for model in installed.get_models():
            if model._meta.app_label in ("auth", "django_celery_beat") and admin.site.is_registered(model):
                admin.site.unregister(model)
