from datetime import date, datetime
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern
from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _

from common.errors import Refusal
from common.phones import display_phone
from scheduling.imports import jobs, sheets
from scheduling.imports.records import usual_date_order
from scheduling.models import Appointment, DateOrder, Import
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import button, drawn_by_its_page
from tenants.admin.pages import AdminRequest, admin_url, render_page

PROBLEMS_PER_PAGE = 100


class UploadForm(forms.ModelForm):
    file = forms.FileField(
        label=_("CSV or Excel (.xlsx) file"), widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx"})
    )

    class Meta:
        model = Import
        fields = ["reminds", "overbooks"]


@admin.register(Import)
class ImportAdmin(ListOnlyAdmin):
    list_display = ["name", "created_at", "user", "state", "added", "known", "refused"]
    list_select_related = ["user"]
    ordering = ["-pk"]

    def has_add_permission(self, request: AdminRequest) -> bool:
        return self.may(request, "add")

    def extra_pages(self) -> list[URLPattern]:
        return [self.row_path("progress", self.progress)]

    def add_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = UploadForm(request.POST or None, request.FILES or None, instance=Import(user=request.user))
        if form.is_valid():
            try:
                jobs.upload(form.instance, form.cleaned_data["file"])
                return redirect(self.landing_url(form.instance.pk))
            except Refusal as refusal:
                form.add_error("file", str(refusal))
        limits = {"megabytes": sheets.MAX_MEGABYTES, "rows": number_format(sheets.MAX_ROWS, force_grouping=True)}
        title = _("Import patients and visits")
        return render_page(request, "admin/imports/upload.html", title=title, opts=self.opts, form=form, **limits)

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        job = self.row_or_404(request, object_id)
        return render_page(
            request,
            "admin/imports/import.html",
            title=job.name,
            opts=self.opts,
            original=job,
            job=job,
            sample=[_shown(row) for row in job.sample],
            has_visits=any("starts_at" in row for row in job.sample),
            date_order=DateOrder(job.date_order or usual_date_order()),
            date_orders=list(DateOrder),
            problems=Paginator(job.problems.order_by("pk"), PROBLEMS_PER_PAGE).get_page(request.GET.get("p")),
        )

    def progress(self, request: AdminRequest, job: Import) -> HttpResponse:
        if not job.is_running:
            return HttpResponse(headers={"HX-Refresh": "true"})
        return render(request, "admin/imports/progress.html", {"job": job})

    @button(_("Import"), "upload", verb="add", shown_if=drawn_by_its_page)
    def confirm(self, request: AdminRequest, job: Import) -> HttpResponse:
        jobs.confirm(job)
        return redirect(self.landing_url(job.pk))

    @button(_("Check again"), "refresh", verb="add", shown_if=drawn_by_its_page)
    def check_again(self, request: AdminRequest, job: Import) -> HttpResponse:
        order = request.POST.get("date_order", "")
        jobs.check_again(job, order if order in DateOrder.values else job.date_order)
        return redirect(admin_url(job, "change", job.pk))


def _shown(row: dict[str, Any]) -> dict[str, Any]:
    shown = {**row, "phone": display_phone(row["phone"])}
    shown["birth_date"] = row["birth_date"] and date.fromisoformat(row["birth_date"])
    if "starts_at" in row:
        shown.update(starts_at=datetime.fromisoformat(row["starts_at"]), status=Appointment.Status(row["status"]).label)
    return shown
