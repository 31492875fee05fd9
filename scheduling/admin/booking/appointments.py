from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from channels_app.admin.people import marked_if_test
from common.text import whole_number
from scheduling.admin.booking.agenda import AgendaPages
from scheduling.admin.booking.booking_form import BookingForm, MoveForm
from scheduling.admin.booking.cautions import about_clashes, about_preparation, about_price, about_unknown_age
from scheduling.admin.booking.trips import TripPages
from scheduling.admin.outlooks import showing_outlooks
from scheduling.admin.patient_search import PatientSearchAdmin
from scheduling.booking import statuses
from scheduling.booking.appointments import annotate_appointment, book_appointment
from scheduling.booking.queries import appointments, booked_between, to_call, trip_of
from scheduling.booking.revising import revise_appointment
from scheduling.booking.series import book_series, cancel_following
from scheduling.booking.statuses import cancel_appointment, set_status
from scheduling.models import Appointment, HealthPlan, Notice, Professional, Service, Source
from scheduling.notices.outlook import outlook_of
from scheduling.notices.plan import send_in_quiet_hours
from scheduling.wording import spoken_day, spoken_price, spoken_time
from tenants.accounts.roles import within_role
from tenants.admin.buttons import STATE_PARAMETER, button, drawn_by_its_page
from tenants.admin.lists import Tabs, lines, link
from tenants.admin.pages import AdminRequest, admin_url
from tenants.clinics.hours import day_start, last_night
from tenants.scope import current_clinic

Status = Appointment.Status
# More services than this are searched for, and not scrolled through.
LONGEST_PLAIN_LIST = 15
# Fields that an appointment's page shows only when they are filled in.
FACTS = [
    "location",
    "is_first_visit",
    "in_arrival_order",
    "cancelled_by",
    "external_id",
    "remote_id",
]


def may_become(status: Appointment.Status) -> Callable[[Appointment], bool]:
    return lambda appointment: appointment.status != status and statuses.may_become(appointment, status)


def _mark(request: AdminRequest, appointment: Appointment, status: Appointment.Status) -> None:
    """Only a button that names the status which its user saw may replace a colleague's mark."""
    set_status(appointment, status, by=Source.STAFF, corrects=STATE_PARAMETER in request.GET)


def from_today() -> Q:
    return Q(starts_at__gte=day_start(timezone.localdate()))


class When(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        cancelled = Q(status=Appointment.Status.CANCELLED)
        return {
            "upcoming": (_("Upcoming"), from_today() & ~cancelled),
            "to-call": (_("To call"), to_call()),
            "overnight": (_("Booked overnight"), booked_between(*last_night(current_clinic(), timezone.localdate()))),
            "deposits": (_("Awaiting deposit"), from_today() & Q(status=Status.AWAITING_DEPOSIT)),
            "past": (_("Past"), ~from_today() & ~cancelled),
            "cancelled": (_("Cancellations"), cancelled),
            "all": (_("All"), Q()),
        }


@admin.register(Appointment)
class AppointmentAdmin(TripPages, AgendaPages, PatientSearchAdmin):
    list_display = ["starts_at", "person", "booked_for", "state", "source", "next_steps"]
    controls = ["next_steps"]
    list_filter = [When, "status", "professional", "location", "service"]
    search_fields = ["patient__folded_name"]
    autocomplete_fields = ["patient"]
    readonly_fields = [
        "patient_link",
        "phone",
        "ends_at",
        "state",
        "source",
        "cost",
        "deadline",
        "rooms",
        "overbooked",
        *FACTS,
    ]
    change_form_template = "admin/scheduling/appointment.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[Appointment]:
        return super().get_queryset(request).select_related("patient__contact", "professional", "service")

    def get_autocomplete_fields(self, request: AdminRequest) -> list[str]:
        return ["patient", "service"] if Service.objects.all()[LONGEST_PLAIN_LIST:].exists() else ["patient"]

    def get_form(self, request: AdminRequest, obj: Appointment | None = None, **kwargs: Any) -> type[forms.ModelForm]:
        return super().get_form(request, obj, **{**kwargs, "form": MoveForm if obj else BookingForm})

    def get_fieldsets(self, request: AdminRequest, obj: Appointment | None = None) -> list[Any]:
        if obj is None:
            payer = ["payer"] if HealthPlan.objects.exists() else []
            deposit = ["deposit_paid"] if Service.objects.filter(deposit__gt=0).exists() else []
            return [
                (None, {"fields": ["patient", "service", "professional", "starts_at", *payer, *deposit, "notify"]}),
                (_("More"), {"fields": ["notes", "weeks", "overbooking_reason"]}),
            ]
        notify = ["notify"] if self.has_change_permission(request, obj) else []
        facts = [name for name in FACTS if getattr(obj, name)] + [
            name for name in ("cost", "deadline", "rooms", "overbooked") if getattr(self, name)(obj)
        ]
        plan = ["health_plan"] if HealthPlan.objects.exists() else []
        who = ["patient_link", "phone", "service", *plan, "professional"]
        return [
            (
                None,
                {
                    "fields": [
                        *who,
                        "starts_at",
                        *notify,
                        "ends_at",
                        "state",
                        "source",
                        *facts,
                        "notes",
                        "overbooking_reason",
                    ]
                },
            )
        ]

    def get_ordering(self, request: AdminRequest) -> list[str]:
        return ["starts_at"] if request.GET.get("show") not in ("past", "cancelled", "all") else ["-starts_at"]

    def has_change_permission(self, request: AdminRequest, obj: Appointment | None = None) -> bool:
        # A note typed before the visit ended is still saved. Moving it is refused by the service.
        is_open = obj is None or obj.is_changeable or request.method == "POST"
        return super().has_change_permission(request) and is_open

    def get_changeform_initial_data(self, request: AdminRequest) -> dict[str, Any]:
        """Start with what the link named, and with any choice that has only one answer."""
        named = {name: request.GET.get(name, "") for name in ("patient", "professional")}
        initial: dict[str, Any] = {name: pk for name, pk in named.items() if whole_number(pk)}
        initial["starts_at"] = request.GET.get("starts_at", "")[:16]
        services, professionals = Service.objects.filter(active=True), Professional.objects.filter(active=True)
        professionals = within_role(request.user, professionals)
        for name, options in {"service": services[:2], "professional": professionals[:2]}.items():
            if len(options) == 1:
                initial[name] = options[0]
        return initial

    def page_context(self, request: AdminRequest, appointment: Appointment) -> dict[str, Any]:
        reminders = appointment.reminders.select_related("message__chat__instance")
        trip = within_role(request.user, appointments().filter(trip=appointment.trip_id)) if appointment.trip_id else ()
        return {"reminders": [(reminder, outlook_of(reminder)) for reminder in reminders], "trip": trip}

    def render_change_form(self, request: AdminRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        context["handles_trips"] = self.handles_trips(request, "change" if kwargs["obj"] else "add")
        return super().render_change_form(request, context, **kwargs)

    def save(self, request: AdminRequest, appointment: Appointment, form: forms.ModelForm) -> None:
        with showing_outlooks(request):
            found = self._book_or_move(request, appointment, form)
        for caution in found:
            messages.warning(request, caution)

    def _book_or_move(self, request: AdminRequest, appointment: Appointment, form: forms.ModelForm) -> list[str]:
        """Returns what staff should know about the result."""
        values = form.cleaned_data
        wanted = {name: values[name] for name in ("professional", "starts_at", "notify", "overbooking_reason")}
        wanted.update(by=Source.STAFF, user=request.user)
        if appointment.pk:
            changed, price = {*form.changed_data}, appointment.price
            terms = {name: values[name] for name in changed & {"service", "health_plan"}}
            # Saving a displaced visit untouched asks for its old time back.
            is_put_back = appointment.status == Status.DISPLACED and "notes" not in changed
            if is_changed := bool(terms or is_put_back or {"professional", "starts_at"} & changed):
                appointment.refresh_from_db()  # the form has left its values in it
                revise_appointment(appointment, **wanted, **terms)
            if "notes" in changed:
                annotate_appointment(appointment, by=Source.STAFF, notes=values["notes"])
            if appointment.status == Status.DISPLACED:
                return [str(_("The note was saved. This visit still needs a new time."))]
            if not is_changed:
                return []
            unprepared = about_preparation(appointment) if "service" in terms else []
            return [*about_price(appointment, was=price), *unprepared, *about_clashes(appointment)]
        wanted.update({name: values[name] for name in ("patient", "service", "payer", "deposit_paid", "notes")})
        if (values["weeks"] or 1) == 1:
            visits, failed = [book_appointment(**wanted)], {}
        else:
            series = book_series(**wanted, weeks=values["weeks"])
            visits, failed = series.visits, series.failed
        appointment.pk = visits[0].pk
        not_booked = _("Not booked on %(day)s: %(reason)s")
        left_out = [not_booked % {"day": spoken_day(day), "reason": reason} for day, reason in failed.items()]
        return [*left_out, *about_clashes(*visits), *about_unknown_age(*visits)]

    @button(
        _("Deposit paid"),
        "paid",
        shown_if=lambda appointment: bool(
            appointment.deposit and appointment.is_changeable and not appointment.deposit_paid_at
        ),
    )
    def deposit_paid(self, request: AdminRequest, appointment: Appointment) -> None:
        with showing_outlooks(request):
            statuses.mark_deposit_paid(appointment, by=Source.STAFF)

    @button(
        _("Ask for the deposit again"),
        "send",
        shown_if=lambda appointment: appointment.status == Status.AWAITING_DEPOSIT and appointment.due_at is None,
    )
    def ask_for_deposit(self, request: AdminRequest, appointment: Appointment) -> None:
        with showing_outlooks(request):
            statuses.ask_for_deposit_again(appointment)

    @button(_("Send now"), "send", shown_if=drawn_by_its_page)
    def send_now(self, request: AdminRequest, appointment: Appointment) -> None:
        send_in_quiet_hours(appointment)

    @button(_("Confirm"), "thumb_up", shown_if=may_become(Status.CONFIRMED))
    def confirm(self, request: AdminRequest, appointment: Appointment) -> None:
        """Who confirms one procedure of a trip is coming for all."""
        others = trip_of(appointment) if self.handles_trips(request, "change") else []
        for visit in (appointment, *(each for each in others if each.status == Status.BOOKED)):
            set_status(visit, Status.CONFIRMED, by=Source.STAFF)

    @button(_("Has arrived"), "how_to_reg", shown_if=may_become(Status.ARRIVED))
    def arrive(self, request: AdminRequest, appointment: Appointment) -> None:
        _mark(request, appointment, Status.ARRIVED)

    @button(_("Was seen"), "task_alt", shown_if=may_become(Status.COMPLETED))
    def complete(self, request: AdminRequest, appointment: Appointment) -> None:
        _mark(request, appointment, Status.COMPLETED)

    @button(_("Did not come"), "person_off", shown_if=may_become(Status.NO_SHOW))
    def no_show(self, request: AdminRequest, appointment: Appointment) -> None:
        _mark(request, appointment, Status.NO_SHOW)

    @button(
        _("Back to booked"),
        "undo",
        shown_if=lambda appointment: appointment.status in statuses.MARKS,
        done=_("The mark was undone."),
    )
    def reopen(self, request: AdminRequest, appointment: Appointment) -> None:
        statuses.reopen_appointment(appointment, by=Source.STAFF)

    @button(
        _("The patient cancelled"),
        "event_busy",
        shown_if=may_become(Status.CANCELLED),
        warning=_("The time becomes free and the reminders stop. The patient is not sent a message about it."),
        done=_("The appointment was cancelled."),
    )
    def cancel(self, request: AdminRequest, appointment: Appointment) -> None:
        cancel_appointment(appointment, by=Source.STAFF)

    @button(
        _("The clinic cancels"),
        "cancel_schedule_send",
        shown_if=may_become(Status.CANCELLED),
        warning=_("The patient is told, and invited to book again. It does not count as their cancellation."),
        done=_("The appointment was cancelled."),
    )
    def call_off(self, request: AdminRequest, appointment: Appointment) -> None:
        with showing_outlooks(request):
            cancel_appointment(appointment, by=Source.STAFF, by_clinic=True, notice=Notice.CANCELLED)

    @button(
        _("End the series"),
        "event_repeat",
        shown_if=lambda appointment: bool(appointment.series_id and appointment.is_changeable),
        warning=_("This visit and the later ones of its series are cancelled. The patient is told, in one message."),
        done=_("The visits were cancelled."),
    )
    def end_series(self, request: AdminRequest, appointment: Appointment) -> None:
        with showing_outlooks(request):
            cancel_following(appointment, by=Source.STAFF, by_clinic=True, notice=Notice.CANCELLED)

    @button(
        _("The patient ended the series"),
        "event_repeat",
        shown_if=lambda appointment: bool(appointment.series_id and appointment.is_changeable),
        warning=_("This visit and the later ones of its series are cancelled. The patient is not sent a message."),
        done=_("The visits were cancelled."),
    )
    def leave_series(self, request: AdminRequest, appointment: Appointment) -> None:
        cancel_following(appointment, by=Source.STAFF)

    @admin.display(description=_("patient"), ordering="patient__name")
    def person(self, appointment: Appointment) -> str:
        return lines(marked_if_test(appointment.patient, appointment.patient.contact), appointment.patient.shown_phone)

    @admin.display(description=_("patient"))
    def patient_link(self, appointment: Appointment) -> str:
        return link(
            admin_url(appointment.patient, "change", appointment.patient_id),
            marked_if_test(appointment.patient, appointment.patient.contact),
        )

    @admin.display(description=_("phone"))
    def phone(self, appointment: Appointment) -> str:
        return appointment.patient.shown_phone or "-"

    @admin.display(description=_("price"))
    def cost(self, appointment: Appointment) -> str:
        price = "" if appointment.price is None else spoken_price(appointment.price)
        if appointment.deposit is None:
            return price
        deposit = (
            _("Deposit of %(amount)s paid") if appointment.deposit_paid_at else _("Deposit of %(amount)s not paid")
        )
        return lines(price, deposit % {"amount": spoken_price(appointment.deposit)})

    @admin.display(description=_("deadline for the deposit"))
    def deadline(self, appointment: Appointment) -> str:
        if appointment.status != Status.AWAITING_DEPOSIT:
            return ""
        if appointment.due_at is None:
            return str(_("It no longer lapses by itself: mark it paid, ask again or cancel."))
        return lines(capfirst(spoken_time(appointment.due_at)), _("If it is not paid by then, the time is released."))

    @admin.display(description=_("rooms and equipment"))
    def rooms(self, appointment: Appointment) -> str:
        return ", ".join(appointment.reservations.exclude(room=None).values_list("room__name", flat=True))

    @admin.display(description=_("Overbooked"))
    def overbooked(self, appointment: Appointment) -> str:
        return appointment.overbooking_reason and lines(appointment.overbooking_reason, appointment.overbooked_by or "")

    @admin.display(description=_("status"))
    def state(self, appointment: Appointment) -> str:
        return render_to_string("admin/scheduling/status.html", {"visit": appointment})

    @admin.display(description=_("professional"), ordering="professional__name")
    def booked_for(self, appointment: Appointment) -> str:
        return lines(appointment.professional, appointment.service)

    @admin.display(description="")
    def next_steps(self, appointment: Appointment) -> str:
        """The buttons for the appointment's next status. Its own page also has those that undo a wrong click."""
        if appointment.status == Status.ARRIVED:
            return self.row_buttons(appointment, "complete")
        if appointment.is_active and may_become(Status.ARRIVED)(appointment):
            return self.row_buttons(
                appointment, "arrive", "no_show" if appointment.starts_at < timezone.now() else "confirm"
            )
        return self.row_buttons(appointment, "confirm", "deposit_paid")
