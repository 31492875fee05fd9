"""Booking from beside a conversation: pick a service and a day, then click a free time."""

from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.template.response import TemplateResponse
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.admin.booking.cautions import about_clashes, about_unknown_age
from scheduling.availability import rules
from scheduling.availability.need import ON_FILE, Need, Payer
from scheduling.backends import agenda_for
from scheduling.booking.appointments import book_appointment
from scheduling.models import Appointment, Patient, Professional, Service, Source
from scheduling.notices.outlook import outlook_of
from scheduling.notices.plan import noting_notices
from tenants.accounts.roles import reach_of, within_role
from tenants.admin.pages import AdminRequest
from tenants.admin.repeats import forgotten_if_it_fails, is_repeat

LOOKS_AHEAD = timedelta(days=14)
TIMES_SHOWN = 12


class SearchForm(forms.Form):
    service: "forms.ModelChoiceField[Service]" = forms.ModelChoiceField(None, required=False)
    professional: "forms.ModelChoiceField[Professional]" = forms.ModelChoiceField(None, required=False)
    day = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    private = forms.BooleanField(required=False)
    notify = forms.BooleanField(required=False)

    def __init__(self, request: AdminRequest) -> None:
        super().__init__(request.POST or request.GET)
        self.services = Service.objects.filter(active=True).order_by("name")
        self.professionals = within_role(request.user, Professional.objects.filter(active=True)).order_by("name")
        self.fields["service"].queryset = self.services  # type: ignore[attr-defined]
        self.fields["professional"].queryset = self.professionals  # type: ignore[attr-defined]

    @property
    def payer(self) -> Payer:
        return None if self.cleaned_data["private"] else ON_FILE


def quick_booking(request: AdminRequest, patient: Patient) -> HttpResponse:
    if not request.user.has_perm("scheduling.add_appointment"):
        raise PermissionDenied
    form = SearchForm(request)
    form.is_valid()  # what is missing or mangled falls back to the usual choice
    asked, today = form.cleaned_data, timezone.localdate()
    service = asked.get("service") or _usual_service(form, patient)
    has_one_agenda = reach_of(request.user).only_professional is not None
    professional = asked.get("professional") or (form.professionals.first() if has_one_agenda else None)
    day = min(max(asked.get("day") or today, today), date(today.year + 5, 1, 1))
    context: dict[str, Any] = {"patient": patient, "form": form, "service": service, "professional": professional}
    context["handles_trips"] = not has_one_agenda
    context.update(day=day, today=today, notify=asked["notify"] or "service" not in form.data)
    try:
        if is_repeat(request):
            raise Refusal(_("This was sent twice, and done only once."))
        if request.method == "POST":
            with forgotten_if_it_fails(request), noting_notices() as planned:
                context["booked"] = _book(request, form, patient)
            context["notices"] = [(reminder, outlook_of(reminder)) for reminder in planned]
            context["cautions"] = [*about_clashes(context["booked"]), *about_unknown_age(context["booked"])]
    except Refusal as refusal:
        context["problem"] = str(refusal)
    try:
        if service and "booked" not in context and (professional or not has_one_agenda):
            need = Need.of(service, patient, payer=form.payer, professional=professional)
            context["slots"] = list(islice(agenda_for().find_times(need, day, day + LOOKS_AHEAD), TIMES_SHOWN))
            context["is_ruled_out"] = not context["slots"] and not rules.candidates(need)
            context["age_limit"] = not context["slots"] and rules.age_objection(need)
    except Refusal as refusal:
        context["problem"] = str(refusal)
    return TemplateResponse(request, "admin/scheduling/quick_booking.html", context)


def _usual_service(form: SearchForm, patient: Patient) -> Service | None:
    last = patient.appointments.order_by("-starts_at").values("service")[:1]
    return form.services.filter(pk__in=last).first() or form.services.first()


def _book(request: AdminRequest, form: SearchForm, patient: Patient) -> Appointment:
    who, _space, when = request.POST.get("slot", "").partition(" ")
    try:
        professional = form.fields["professional"].clean(who)
        starts_at: datetime = forms.DateTimeField().clean(when)
    except forms.ValidationError:
        professional = None
    if professional is None or not form.cleaned_data.get("service"):
        raise Refusal(_("Choose a service and one of the free times."))
    return book_appointment(
        patient=patient,
        professional=professional,
        service=form.cleaned_data["service"],
        starts_at=starts_at,
        payer=form.payer,
        notify=form.cleaned_data["notify"],
        by=Source.STAFF,
        user=request.user,
    )
