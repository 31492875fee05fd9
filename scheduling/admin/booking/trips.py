"""Booking several procedures in one form, and moving or cancelling them together."""

from collections.abc import Callable
from datetime import date, timedelta
from itertools import islice
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.contrib.admin.widgets import AutocompleteSelect, AutocompleteSelectMultiple
from django.core.exceptions import PermissionDenied
from django.db import models
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget

from common.errors import Refusal
from common.text import whole_number
from scheduling.admin.booking.booking_form import PayerField
from scheduling.admin.booking.cautions import about_clashes, about_unknown_age
from scheduling.admin.outlooks import showing_outlooks
from scheduling.availability import rules
from scheduling.availability.itineraries import Itinerary, find_itineraries
from scheduling.availability.need import Need
from scheduling.backends import agenda_for
from scheduling.booking import trips
from scheduling.booking.queries import trip_of
from scheduling.models import Appointment, HealthPlan, Location, Notice, Patient, Professional, Source
from scheduling.payments.totals import prices_of, total_of
from scheduling.wording import spoken_price
from tenants.accounts.roles import reach_of
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.fields import FIELD_OVERRIDES
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.admin.repeats import forgotten_if_it_fails, is_repeat
from tenants.admin.stale import CHANGED_MEANWHILE

LOOKS_AHEAD = timedelta(days=30)
TRIPS_SHOWN = 12
# Books or moves to the chosen times, and tells the patient or not.
Save = Callable[[list[trips.Placement], bool], list[Appointment]]


class WhenForm(forms.Form):
    def __init__(self, request: AdminRequest) -> None:
        asked = request.GET.copy()
        for name in ("patient", "services"):  # their widgets look up whatever they are given
            asked.setlist(name, [each for each in asked.getlist(name) if whole_number(each)])
        super().__init__(asked)
        self.fields.update(self.first_fields())
        optional: dict[str, Any] = {"required": False, "widget": UnfoldAdminSelectWidget}
        if Location.objects.count() > 1:
            self.fields["location"] = forms.ModelChoiceField(
                Location.objects.all(), label=capfirst(_("location")), empty_label=_("Any location"), **optional
            )
        self.fields["professional"] = forms.ModelChoiceField(
            Professional.objects.filter(active=True).order_by("name"),
            label=_("Preferred professional"),
            empty_label=_("Any professional"),
            **optional,
        )
        self.fields["day"] = forms.DateField(
            label=_("From this day on"), required=False, **FIELD_OVERRIDES[models.DateField]
        )

    def first_fields(self) -> dict[str, forms.Field]:
        return {}

    @property
    def where(self) -> dict[str, Any]:
        return {name: self.cleaned_data.get(name) for name in ("professional", "location")}

    @property
    def first_day(self) -> date:
        today = timezone.localdate()
        return min(max(self.cleaned_data["day"] or today, today), rules.last_bookable_day())


class TripForm(WhenForm):
    def first_fields(self) -> dict[str, forms.Field]:
        patients = AutocompleteSelect(Appointment._meta.get_field("patient"), admin.site)
        services = AutocompleteSelectMultiple(Professional._meta.get_field("services"), admin.site)
        payer = {"payer": PayerField.of_clinic()} if HealthPlan.objects.exists() else {}
        return {
            "patient": forms.ModelChoiceField(Patient.objects.all(), label=_("Patient"), widget=patients),
            "services": forms.ModelMultipleChoiceField(
                rules.bookable_services(), label=_("Procedures"), widget=services
            ),
            **payer,
        }

    @property
    def payer(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name == "payer"}


def _is_a_trip(appointment: Appointment) -> bool:
    return appointment.is_changeable and len(trip_of(appointment)) > 1


class TripPages(ServiceAdmin):
    def extra_pages(self) -> list[URLPattern]:
        own = [self.page_path("trip/", "trip", self._book_trip), self.row_path("move_trip", self._move_trip)]
        return [*own, *super().extra_pages()]

    def handles_trips(self, request: AdminRequest, verb: str) -> bool:
        """A trip spans agendas, so it is not for those who see only their own."""
        return self.may(request, verb) and reach_of(request.user).only_professional is None

    def _book_trip(self, request: AdminRequest) -> HttpResponse:
        if not self.handles_trips(request, "add"):
            raise PermissionDenied
        form, title = TripForm(request), _("Several procedures")
        if not form.is_valid() and "search" not in request.GET:
            form.errors.clear()  # a link may name only the patient
        if not {"patient", "services"} <= form.cleaned_data.keys() or form.errors:
            return self._trip_page(request, form, title)
        patient = form.cleaned_data["patient"]

        def book(placements: list[trips.Placement], notify: bool) -> list[Appointment]:
            return trips.book_trip(placements, patient=patient, **form.payer, notify=notify, by=Source.STAFF)

        try:
            needs = trips.needs_for(list(form.cleaned_data["services"]), patient, **form.payer, **form.where)
        except Refusal as refusal:
            form.add_error("services", str(refusal))
            return self._trip_page(request, form, title)
        return self._choose(request, form, needs, book, title)

    def _move_trip(self, request: AdminRequest, appointment: Appointment) -> HttpResponse:
        if not self.handles_trips(request, "change"):
            raise PermissionDenied
        if not _is_a_trip(appointment):
            messages.warning(request, CHANGED_MEANWHILE)
            return redirect(self.landing_url(appointment.pk))
        form, visits, title = WhenForm(request), trip_of(appointment), _("Move all the procedures")
        if not form.is_valid():
            return self._trip_page(request, form, title, moving=visits)
        state = " ".join(visit.seen_state for visit in visits)

        def move(placements: list[trips.Placement], notify: bool) -> list[Appointment]:
            if request.POST.get("state") != state:
                raise Refusal(str(CHANGED_MEANWHILE))
            return trips.move_trip(appointment, placements, notify=notify, by=Source.STAFF)

        needs = trips.needs_to_move(visits, **form.where)
        return self._choose(request, form, needs, move, title, moving=visits, state=state)

    def _choose(
        self, request: AdminRequest, form: WhenForm, needs: list[Need], save: Save, title: object, **context: Any
    ) -> HttpResponse:
        if is_repeat(request):
            return self._already_done(request)
        try:
            if request.method == "POST":
                with forgotten_if_it_fails(request), showing_outlooks(request):
                    visits = save(_chosen(request, needs), "notify" in request.POST)
                    messages.success(request, _("Saved."))
                for caution in [*about_clashes(*visits), *about_unknown_age(*visits)]:
                    messages.warning(request, caution)
                return redirect(admin_url(Appointment, "change", visits[0].pk))
        except Refusal as refusal:
            context["problem"] = str(refusal)
        try:
            found = find_itineraries(agenda_for(needs[0].moving), needs, form.first_day, form.first_day + LOOKS_AHEAD)
            context["options"] = list(map(_option, islice(found, TRIPS_SHOWN)))
        except Refusal as refusal:
            context["problem"] = str(refusal)
        return self._trip_page(request, form, title, searched=True, remarks=_remarks(needs), **context)

    def _trip_page(self, request: AdminRequest, form: WhenForm, title: object, **context: Any) -> HttpResponse:
        page = {"title": title, "form": form, "media": self.media + form.media}
        return render_page(request, "admin/scheduling/trip.html", **page, **context)

    @button(
        _("The patient cancelled all"),
        "event_busy",
        shown_if=_is_a_trip,
        warning=_("All the procedures of this trip are cancelled. The patient is not sent a message about it."),
        done=_("The visits were cancelled."),
    )
    def cancel_trip(self, request: AdminRequest, appointment: Appointment) -> None:
        self._check_whole_trip(request)
        trips.cancel_trip(appointment, by=Source.STAFF)

    @button(
        _("The clinic cancels all"),
        "cancel_schedule_send",
        shown_if=_is_a_trip,
        warning=_("All the procedures of this trip are cancelled. The patient is told, in one message."),
        done=_("The visits were cancelled."),
    )
    def call_off_trip(self, request: AdminRequest, appointment: Appointment) -> None:
        self._check_whole_trip(request)
        with showing_outlooks(request):
            trips.cancel_trip(appointment, by=Source.STAFF, by_clinic=True, notice=Notice.CANCELLED)

    def _check_whole_trip(self, request: AdminRequest) -> None:
        if not self.handles_trips(request, "change"):
            raise Refusal(str(_("Only the front desk can cancel a whole trip, since it may be in others' agendas.")))


def _option(itinerary: Itinerary) -> dict[str, Any]:
    total = total_of(prices_of(itinerary.stops))
    places = (
        f"{need.service.pk},{slot.professional.pk},{slot.starts_at.isoformat()}" for need, slot in itinerary.stops
    )
    return {"itinerary": itinerary, "value": " ".join(places), "total": total and spoken_price(total)}


def _chosen(request: AdminRequest, needs: list[Need]) -> list[trips.Placement]:
    """Exactly the times that the page showed, as `_option` wrote them."""
    services = {str(need.service.pk): need.service for need in needs}
    professionals = forms.ModelChoiceField(Professional.objects.all())
    try:
        parts = [each.split(",") for each in request.POST.get("trip", "").split()[: len(needs)]]
        chosen = [
            (services[what], professionals.clean(who), forms.DateTimeField().clean(at)) for what, who, at in parts
        ]
    except (KeyError, ValueError, forms.ValidationError):
        chosen = []
    if len(chosen) != len(needs):
        raise Refusal(str(_("Choose one of the free times.")))
    return [trips.Placement(*each) for each in chosen]


def _remarks(needs: list[Need]) -> list[str]:
    """What is private although a plan was named, and why a procedure cannot be had at all."""
    plan = next((need.plan for need in needs if need.plan), None)
    remarks = []
    for need in needs:
        names = {"plan": plan, "service": need.service}
        if objection := rules.age_objection(need):
            remarks.append(objection)
        elif need.plan and not rules.providers_of(need.service, need.plan).exists():
            remarks.append(_("We do not take %(plan)s for %(service)s.") % names)
        elif plan and not need.plan:
            remarks.append(_("%(plan)s does not cover %(service)s here, so that one is private.") % names)
    return remarks
