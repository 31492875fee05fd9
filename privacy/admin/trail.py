from datetime import date
from typing import Any

from django.apps import apps
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.utils.functional import Promise
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from common.text import whole_number
from privacy.admin.places import REASONS, place_of, url_of
from privacy.models import AuditEntry
from scheduling.models import Patient
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.lists import FilterAboveList, lines, link, tabs_of
from tenants.admin.pages import AdminRequest, render_page
from tenants.clinics.hours import DAY, day_start

Action = AuditEntry.Action


def described(entry: AuditEntry) -> str:
    meta = apps.get_model(entry.part)._meta
    # A field with no translated label is internal, and its name would mean nothing to staff.
    labelled = [field for field in meta.concrete_fields if isinstance(field.verbose_name, Promise)]
    labels = {name: field.verbose_name for field in labelled for name in (field.name, field.attname)}
    fields = ", ".join(dict.fromkeys(str(labels.get(name, _("other details"))) for name in entry.fields))
    return f"{capfirst(meta.verbose_name)}{fields and ': '}{fields}"


class _FromTheForm(FilterAboveList):
    """A filter whose field is in the form above the list."""

    title = ""

    def lookups(self, request: Any, model_admin: Any) -> list[Any]:
        return []

    def has_output(self) -> bool:
        return True

    def condition(self, value: str) -> Q:
        raise NotImplementedError

    def queryset(self, request: Any, queryset: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
        try:
            return queryset.filter(self.condition(self.value() or "")) if self.value() else queryset
        except (ValueError, OverflowError):
            messages.error(
                request,
                _("“%(value)s” is not a date. Write the day, the month and the year.") % {"value": self.value()},
            )
            return queryset.none()


class ByUser(_FromTheForm):
    parameter_name = "user"

    def condition(self, value: str) -> Q:
        return Q(who="" if value == "Balcão" else value)


class ByPatient(_FromTheForm):
    parameter_name = "about"

    def condition(self, value: str) -> Q:
        return Q(patient=whole_number(value))


class Since(_FromTheForm):
    parameter_name = "since"

    def condition(self, value: str) -> Q:
        return Q(created_at__gte=day_start(date.fromisoformat(value)))


class Until(_FromTheForm):
    parameter_name = "until"

    def condition(self, value: str) -> Q:
        return Q(created_at__lt=day_start(date.fromisoformat(value) + DAY))


@admin.register(AuditEntry)
class AuditAdmin(ListOnlyAdmin):
    list_display = ["created_at", "actor", "what", "whose", "request_reference"]
    list_display_links = None
    list_filter = [tabs_of("action", Action), ByUser, ByPatient, Since, Until]
    list_before_template = "admin/privacy/trail_filters.html"
    list_select_related = ["patient", "contact"]
    search_fields = ["reference", "who", "patient__folded_name", "contact__folded_name"]
    search_help_text = _("Reference, user or patient")
    ordering = ["-pk"]

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        users = AuditEntry.objects.exclude(who="").order_by("who").values_list("who", flat=True).distinct()
        patient = Patient.objects.filter(pk=whole_number(request.GET.get("about", ""))).first()
        return super().changelist_view(request, {"users": ["Balcão", *users], "patient": patient})

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        entry = self.row_or_404(request, object_id)
        found = ((apps.get_model(each["model"]), each) for each in entry.remains)
        remains = [
            (place_of(model, each["field"]), url_of(model, each["pk"]), REASONS[each["reason"]])
            for model, each in found
        ]
        context = {"entry": entry, "what": described(entry), "remains": remains, "opts": self.opts}
        is_an_erasure = bool(entry.reference) and entry.action != Action.EXPORTED
        title = entry.reference or entry.get_action_display()
        return render_page(request, "admin/privacy/entry.html", title=title, is_an_erasure=is_an_erasure, **context)

    @admin.display(description=_("who"))
    def actor(self, entry: AuditEntry) -> str:
        return entry.who or "Balcão"

    @admin.display(description=_("action"))
    def what(self, entry: AuditEntry) -> str:
        return lines(entry.get_action_display(), described(entry))

    @admin.display(description=_("about"))
    def whose(self, entry: AuditEntry) -> object:
        return entry.patient or entry.contact or "-"

    @admin.display(description=_("reference"))
    def request_reference(self, entry: AuditEntry) -> str:
        return link(self.landing_url(entry.pk), entry.reference) if entry.reference else ""
