from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.utils import formats
from django.utils.dates import WEEKDAYS, WEEKDAYS_ABBR
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from scheduling.admin.at_location import at_location, offered_at, working_at
from scheduling.admin.booking.booking_form import PayerField
from scheduling.admin.patient_search import PatientSearchAdmin
from scheduling.availability.need import Need
from scheduling.models import Location, WaitlistEntry
from scheduling.waitlist.entries import join_waitlist, leave_waitlist
from scheduling.waitlist.freed import is_waiting
from tenants.admin.buttons import button
from tenants.admin.lists import Tabs, lines
from tenants.admin.pages import AdminRequest


class WaitingOrOver(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {"waiting": (_("Waiting"), is_waiting()), "all": (_("All"), Q())}


def _could_be_seen_at(location: Location) -> Q:
    return Q(professional__in=working_at(location)) | Q(professional=None, service__in=offered_at(location))


class EntryForm(forms.ModelForm):
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Days of the week"),
        choices=WEEKDAYS,
        coerce=int,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("With none ticked, any day will do."),
    )
    payer = PayerField()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["payer"] = PayerField.of_clinic()
        if self.instance.pk:
            self.initial["payer"] = self.instance.health_plan_id or PayerField.PRIVATE


@admin.register(WaitlistEntry)
class WaitlistAdmin(PatientSearchAdmin):
    form = EntryForm
    list_display = ["patient", "wants", "when", "created_at", "standing"]
    list_filter = [WaitingOrOver, at_location(_could_be_seen_at), "service", "professional"]
    search_fields = ["patient__folded_name"]
    autocomplete_fields = ["patient"]
    ordering = ["pk"]
    fields = [
        "patient",
        "service",
        "professional",
        "payer",
        "weekdays",
        ("earliest", "latest"),
        ("first_day", "last_day"),
    ]
    change_form_template = "admin/scheduling/waitlist_entry.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[WaitlistEntry]:
        entries = super().get_queryset(request).select_related("patient", "service", "professional")
        return entries.annotate(is_waiting=ExpressionWrapper(is_waiting(), BooleanField()))

    def get_fields(self, request: AdminRequest, obj: Any = None) -> list[Any]:
        """Those who may only read get the stored plan, since the form's own field has no value to show."""
        may_edit = self.may(request, "change" if obj else "add")
        return [name if may_edit or name != "payer" else "health_plan" for name in super().get_fields(request, obj)]

    def page_context(self, request: AdminRequest, entry: WaitlistEntry) -> dict[str, Any]:
        return {"offers": entry.offers.select_related("freed__professional").order_by("-pk")}

    def save(self, request: AdminRequest, entry: WaitlistEntry, form: forms.ModelForm) -> None:
        entry.health_plan = Need.of(entry.service, entry.patient, payer=form.cleaned_data["payer"]).plan
        join_waitlist(entry)

    @button(
        _("Take off the list"), "person_remove", shown_if=lambda entry: entry.status == WaitlistEntry.Status.WAITING
    )
    def leave(self, request: AdminRequest, entry: WaitlistEntry) -> None:
        leave_waitlist(entry)

    @admin.display(description=_("status"), ordering="status")
    def standing(self, entry: Any) -> object:
        has_run_out = entry.status == WaitlistEntry.Status.WAITING and not entry.is_waiting
        return _("No longer waiting") if has_run_out else entry.get_status_display()

    @admin.display(description=_("service"))
    def wants(self, entry: WaitlistEntry) -> str:
        return lines(entry.service, entry.professional or _("Anyone"))

    @admin.display(description=_("when"))
    def when(self, entry: WaitlistEntry) -> object:
        spans = [(entry.first_day, entry.last_day), (entry.earliest, entry.latest)]
        shown = ["–".join(formats.localize(end) if end else "…" for end in span) for span in spans if any(span)]
        return ", ".join([*(str(WEEKDAYS_ABBR[day]) for day in entry.weekdays), *shown]) or _("Any time")
