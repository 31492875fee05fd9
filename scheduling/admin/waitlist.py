from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.utils import formats
from django.utils.dates import WEEKDAYS, WEEKDAYS_ABBR
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from scheduling.models import WaitlistEntry
from scheduling.waitlist.entries import join_waitlist, leave_waitlist
from scheduling.waitlist.freed import is_waiting
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import Tabs, lines
from tenants.admin.pages import AdminRequest


class WaitingOrOver(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {"waiting": (_("Waiting"), is_waiting()), "all": (_("All"), Q())}


class EntryForm(forms.ModelForm):
    weekdays = forms.TypedMultipleChoiceField(
        label=_("Days of the week"),
        choices=WEEKDAYS,
        coerce=int,
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("With none ticked, any day will do."),
    )


@admin.register(WaitlistEntry)
class WaitlistAdmin(ServiceAdmin):
    form = EntryForm
    list_display = ["patient", "wants", "when", "created_at", "status"]
    list_filter = [WaitingOrOver, "service", "professional"]
    search_fields = ["patient__folded_name"]
    autocomplete_fields = ["patient"]
    ordering = ["pk"]
    fields = [
        "patient",
        "service",
        "professional",
        "health_plan",
        "weekdays",
        ("earliest", "latest"),
        ("first_day", "last_day"),
    ]
    change_form_template = "admin/scheduling/waitlist_entry.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[WaitlistEntry]:
        return super().get_queryset(request).select_related("patient", "service", "professional")

    def page_context(self, request: AdminRequest, entry: WaitlistEntry) -> dict[str, Any]:
        return {"offers": entry.offers.select_related("freed__professional").order_by("-pk")}

    def save(self, request: AdminRequest, entry: WaitlistEntry, form: forms.ModelForm) -> None:
        join_waitlist(entry)

    @button(
        _("Take off the list"), "person_remove", shown_if=lambda entry: entry.status == WaitlistEntry.Status.WAITING
    )
    def leave(self, request: AdminRequest, entry: WaitlistEntry) -> None:
        leave_waitlist(entry)

    @admin.display(description=_("service"))
    def wants(self, entry: WaitlistEntry) -> str:
        return lines(entry.service, entry.professional or _("Anyone"))

    @admin.display(description=_("when"))
    def when(self, entry: WaitlistEntry) -> object:
        spans = [(entry.first_day, entry.last_day), (entry.earliest, entry.latest)]
        shown = ["–".join(formats.localize(end) if end else "…" for end in span) for span in spans if any(span)]
        return ", ".join([*(str(WEEKDAYS_ABBR[day]) for day in entry.weekdays), *shown]) or _("Any time")
