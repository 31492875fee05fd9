from collections.abc import Iterable
from datetime import date, datetime
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import URLPattern
from django.utils.formats import number_format
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from common.errors import Refusal
from common.phones import display_phone
from common.spreadsheets import csv_response
from scheduling.imports import jobs
from scheduling.imports.catalog import export
from scheduling.imports.catalog.columns import has_catalog_headings
from scheduling.imports.choices import Answers, Kind, options_for
from scheduling.imports.reading import sheets
from scheduling.imports.reading.columns import OF_A_VISIT
from scheduling.imports.reading.files import usual_date_order
from scheduling.models import Appointment, DateOrder, Import, ImportProblem
from scheduling.models.patient import Sex
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import button, drawn_by_its_page
from tenants.admin.pages import AdminRequest, admin_url, render_page

PROBLEMS_PER_PAGE = 100
IN_EVERY_PREVIEW = {"name", "phone", "birth_date", "plan", *OF_A_VISIT}
OPTIONS = ["reminds", "overbooks", "updates"]


class UploadForm(forms.ModelForm):
    file = forms.FileField(
        label=_("CSV, Excel (.xlsx) or contacts (.vcf) file"),
        widget=forms.FileInput({"accept": ".csv,.tsv,.txt,.xlsx,.vcf"}),
    )

    class Meta:
        model = Import
        fields = OPTIONS


@admin.register(Import)
class ImportAdmin(ListOnlyAdmin):
    list_display = ["name", "created_at", "user", "state", "added", "known", "updated", "refused"]
    list_select_related = ["user"]
    ordering = ["-pk"]

    def has_add_permission(self, request: AdminRequest) -> bool:
        return self.may(request, "add")

    def extra_pages(self) -> list[URLPattern]:
        downloads = [
            self.page_path(f"sheet/{each}/", each, partial(self.sheet, subject=each)) for each in export.SHEETS
        ]
        return [self.row_path("progress", self.progress), *downloads]

    def sheet(self, request: AdminRequest, subject: str) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return csv_response(f"balcao-{subject}.csv", export.SHEETS[subject]())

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
        title = _("Import a spreadsheet")
        return render_page(request, "admin/imports/upload.html", title=title, opts=self.opts, form=form, **limits)

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        job = self.row_or_404(request, object_id)
        more = {} if job.is_catalog else _more_columns(job)
        return render_page(
            request,
            "admin/imports/import.html",
            more_columns=more.values(),
            title=job.name,
            opts=self.opts,
            original=job,
            job=job,
            sample=[] if job.is_catalog else [_shown(row, more) for row in job.sample],
            has_visits=any("starts_at" in row for row in job.sample),
            date_order=DateOrder(job.date_order or usual_date_order()),
            date_orders=list(DateOrder),
            problems=_page(job.problems.filter(is_a_note=False), request.GET.get("p")),
            notes=_page(job.problems.filter(is_a_note=True), request.GET.get("n")),
            options=UploadForm(instance=job),
            question_groups=_question_groups(job) if job.file else [],
            undecided_columns=jobs.undecided_columns(jobs.questions_of(job)),
            may_be_meant_as_catalog=bool(job.file)
            and has_catalog_headings(job.left_out.split(", "))
            and not job.is_catalog,
            may_undo=job.state in (Import.State.DONE, Import.State.FAILED) and job.changes.exists(),
        )

    def progress(self, request: AdminRequest, job: Import) -> HttpResponse:
        if not job.is_running:
            return HttpResponse(headers={"HX-Refresh": "true"})
        return render(request, "admin/imports/progress.html", {"job": job})

    @button(_("Import"), "upload", verb="add", shown_if=drawn_by_its_page)
    def confirm(self, request: AdminRequest, job: Import) -> HttpResponse:
        if any(_answers(job, request.POST).values()) or _options(job, request.POST):
            messages.info(request, _("You changed a choice, so here is the preview again. Nothing is saved yet."))
            jobs.check_again(job, _answers(job, request.POST), **_options(job, request.POST))
        else:
            jobs.confirm(job)
        return redirect(self.landing_url(job.pk))

    @button(_("Check again"), "refresh", verb="add", shown_if=drawn_by_its_page)
    def check_again(self, request: AdminRequest, job: Import) -> HttpResponse:
        jobs.check_again(job, _answers(job, request.POST), **_options(job, request.POST))
        return redirect(admin_url(job, "change", job.pk))

    @button(_("Undo this import"), "undo", verb="add", shown_if=drawn_by_its_page)
    def undo(self, request: AdminRequest, job: Import) -> HttpResponse:
        jobs.undo(job)
        return redirect(admin_url(job, "change", job.pk))


def _page(remarks: QuerySet[ImportProblem], number: str | None) -> Page[ImportProblem]:
    return Paginator(remarks.order_by("pk"), PROBLEMS_PER_PAGE).get_page(number)


def _question_groups(job: Import) -> list[dict[str, Any]]:
    """Those that are still to be decided come first."""
    questions, groups = sorted(jobs.questions_of(job), key=lambda question: bool(question.value)), []
    for kind in Kind:
        if own := [question for question in questions if question.kind == kind]:
            is_open = not own[0].value or (kind == Kind.COLUMN and job.state == Import.State.FAILED)
            groups.append({"kind": kind, "questions": own, "options": options_for(kind).items(), "is_open": is_open})
    return groups


def _options(job: Import, form: QueryDict) -> dict[str, Any]:
    """Those that the owner changed."""
    given: dict[str, Any] = {name: name in form for name in OPTIONS if "has_options" in form}
    given |= {"date_order": form["date_order"]} if form.get("date_order") in DateOrder.values else {}
    return {name: value for name, value in given.items() if value != getattr(job, name)}


def _answers(job: Import, form: QueryDict) -> Answers:
    """Only what the owner changed, so that our own guesses are not remembered as theirs."""
    answers: Answers = {kind: {} for kind in Kind.values}
    allowed = {kind: options_for(kind) for kind in Kind.values}
    for question in jobs.questions_of(job):
        value = form.get(f"{question.kind}:{question.key}", "")
        if value != question.value and value in allowed[question.kind]:
            answers[question.kind][question.key] = value
    return answers


def _more_columns(job: Import) -> dict[str, StrOrPromise]:
    """The rest of the record, where the preview's rows have it. The longest texts go last."""
    names = options_for(Kind.COLUMN)
    keys = [key for key in names if key not in IN_EVERY_PREVIEW and any(key in row for row in job.sample)]
    return {key: names[key] for key in sorted(keys, key=lambda key: key in ("labels", "desk_notes"))}


def _shown(row: dict[str, Any], more: Iterable[str]) -> dict[str, Any]:
    shown = {**row, "phone": display_phone(row["phone"])}
    words = {**dict(Sex.choices), "yes": _("Yes"), "no": _("No")}
    shown["more"] = [words.get(row.get(key, ""), row.get(key, "")) for key in more]
    shown["birth_date"] = row["birth_date"] and date.fromisoformat(row["birth_date"])
    if "starts_at" in row:
        shown.update(starts_at=datetime.fromisoformat(row["starts_at"]), status=Appointment.Status(row["status"]).label)
    return shown
