"""A list page whose rows keep themselves up to date."""

from django.http import HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern

from tenants.admin.base import ServiceAdmin
from tenants.admin.pages import AdminRequest
from tenants.middleware import CLINIC_FIELD


class LiveListAdmin(ServiceAdmin):
    change_list_template = "admin/parts/live_list.html"

    def extra_pages(self) -> list[URLPattern]:
        return [*super().extra_pages(), self.page_path("live/", "live", self._live_rows)]

    def _live_rows(self, request: AdminRequest) -> HttpResponse:
        query = request.GET.copy()
        query.pop(CLINIC_FIELD, None)  # Django would take it for a filter
        vars(request)["GET"] = query
        response = self.changelist_view(request)
        if not isinstance(response, TemplateResponse):  # the page that was open no longer exists
            return HttpResponse(headers={"HX-Refresh": "true"})
        response.template_name = "admin/parts/live_rows.html"
        return response
