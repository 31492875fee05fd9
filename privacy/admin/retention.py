from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from privacy import export
from privacy.admin.downloads import download
from privacy.models import Retention
from privacy.retention import delete_clinic
from tenants.admin.base import SingleRowAdmin
from tenants.admin.pages import AdminRequest, admin_url
from tenants.scope import current_clinic


@admin.register(Retention)
class RetentionAdmin(SingleRowAdmin):
    change_form_template = "admin/privacy/retention.html"
    fieldsets = [
        (
            None,
            {
                "description": _("Empty means for good. Anything older is deleted within the hour, with no way back."),
                "fields": ["file_days", "message_days", "audit_days"],
            },
        )
    ]

    def save(self, request: AdminRequest, periods: Retention, form: forms.ModelForm) -> None:
        periods.save()

    def extra_pages(self) -> list[URLPattern]:
        return [
            self.page_path("export-clinic/", "export_clinic", require_POST(self._export_clinic)),
            self.page_path("delete-clinic/", "delete_clinic", require_POST(self._delete_clinic)),
        ]

    def _export_clinic(self, request: AdminRequest) -> HttpResponse:
        return download("clinic", export.export_clinic)

    def _delete_clinic(self, request: AdminRequest) -> HttpResponse:
        if not request.user.is_superuser:
            raise PermissionDenied
        if request.POST.get("clinic_name", "").strip() != current_clinic().name:
            messages.error(request, _("That is not the clinic's name. Nothing was deleted."))
            return redirect(admin_url(Retention, "changelist"))
        delete_clinic()
        messages.success(request, _("The data was erased."))
        return redirect("admin:index")
