"""The list of patients: its columns, its filter by label, and what is done to many at once."""

from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from channels_app.admin.people import marked_if_test
from common.spreadsheets import csv_response
from common.text import whole_number
from scheduling.admin.patient_search import PatientSearchAdmin, search_hint
from scheduling.imports.patients_sheet import sheet_of
from scheduling.models import Patient
from scheduling.models.patient import has_cpf
from scheduling.patients.labelling import set_label
from tenants.accounts.roles import reach_of
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest
from tenants.models import Label


class LabelFilter(admin.SimpleListFilter):
    title = _("label")
    parameter_name = "label"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        labels = Label.objects.all()
        if reach_of(request.user).only_professional is not None:
            labels = labels.filter(pk__in=model_admin.get_queryset(request).values("labels"))
        return [(str(label.pk), label.name) for label in labels]

    def queryset(self, request: Any, queryset: QuerySet) -> QuerySet:
        chosen = self.value()
        return queryset.filter(labels=whole_number(chosen)) if chosen else queryset


class PatientListAdmin(PatientSearchAdmin):
    patient_field = "pk"
    list_display = ["person", "number", "birth_date", "document", "tags"]
    list_filter = [LabelFilter]
    list_before_template = "admin/scheduling/above_patients.html"
    search_fields = ["folded_name"]
    ordering = ["folded_name", "pk"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Patient]:
        return super().get_queryset(request).select_related("contact")

    def get_list_display(self, request: AdminRequest) -> list[str]:
        shown = {"document": has_cpf(), "tags": Label.objects.exists()}
        return [name for name in self.list_display if shown.get(name, True)]

    def get_changelist_instance(self, request: AdminRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        changelist.search_help_text = search_hint()
        changelist.result_list = changelist.result_list.prefetch_related("labels")
        return changelist

    def get_actions(self, request: AdminRequest) -> dict[str, Any]:
        offered: dict[str, tuple[Any, Any]] = {}
        if request.user.has_perm("scheduling.view_import"):
            offered["download"] = _download, _("Download as a spreadsheet")
        labels = list(Label.objects.all()) if self.may(request, "change") else []
        for is_on, text in [(True, _("Add the label “{name}”")), (False, _("Remove the label “{name}”"))]:
            for label in labels:
                description = text.format(name=label.name.replace("%", "%%"))  # Django formats it again
                offered[f"{'add' if is_on else 'remove'}_{label.pk}"] = partial(_label, label, is_on), description
        return {name: (action, name, description) for name, (action, description) in offered.items()}

    @admin.display(description=_("full name"), ordering="folded_name")
    def person(self, patient: Patient) -> str:
        return marked_if_test(patient.name, patient.contact)

    @admin.display(description=_("phone"))
    def number(self, patient: Patient) -> str:
        return patient.shown_phone

    @admin.display(description=_("CPF"))
    def document(self, patient: Patient) -> str:
        return patient.shown_cpf

    @admin.display(description=_("labels"))
    def tags(self, patient: Patient) -> str:
        shown = format_html_join("", "{}", ([tag(label.name)] for label in patient.labels.all()))
        return format_html('<span class="b-row">{}</span>', shown)


def _label(label: Label, is_on: bool, page: Any, request: AdminRequest, patients: QuerySet[Patient]) -> None:
    count = set_label(patients, label, is_on=is_on)
    messages.success(request, _("Patients changed: %(count)s.") % {"count": count})


def _download(page: Any, request: AdminRequest, patients: QuerySet[Patient]) -> HttpResponse:
    return csv_response("balcao-patients.csv", sheet_of(patients))
