"""The agenda: a day or a week, by professional or by room."""

from datetime import date
from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import Max, Min, Q
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from common.errors import Refusal
from scheduling.admin.at_location import is_at, locations_to_choose
from scheduling.admin.booking.agenda_events import Column, Sheet
from scheduling.admin.booking.cautions import about_clashes, about_price
from scheduling.booking.appointments import move_appointment
from scheduling.booking.queries import appointments
from scheduling.errors import OutsideAgeLimit, TimeRefused
from scheduling.models import Appointment, Professional, Resource, Source, WorkingHours
from scheduling.models.catalog import not_over
from scheduling.notices.outlook import line_about, outlook_of
from scheduling.notices.plan import noting_notices
from scheduling.wording import spoken_day
from tenants.accounts.roles import within_role
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import STATE_PARAMETER
from tenants.admin.fields import MomentField
from tenants.admin.pages import AdminRequest, render_page
from tenants.admin.stale import CHANGED_MEANWHILE
from tenants.clinics.hours import DAY

USUAL_HOURS = 8, 18


class Choices(forms.Form):
    """The agenda's query string. A malformed value counts as left out."""

    day = forms.DateField(required=False, input_formats=["%Y-%m-%d"])
    span = forms.ChoiceField(required=False, choices=[("day", ""), ("week", "")])
    by = forms.ChoiceField(required=False, choices=[("professional", ""), ("room", "")])
    only = forms.IntegerField(required=False)

    def clean_day(self) -> date | None:
        day = self.cleaned_data["day"]
        return day if day and 2000 <= day.year <= 2200 else None


class Move(forms.Form):
    starts_at = MomentField()
    professional = forms.IntegerField(required=False, min_value=1, max_value=2**62)
    notify = forms.BooleanField(required=False)
    overbooking_reason = forms.CharField(required=False, max_length=200)


class AgendaPages(ServiceAdmin):
    def extra_pages(self) -> list[URLPattern]:
        return [
            self.page_path("agenda/", "agenda", self._agenda),
            self.page_path("agenda/events/", "agenda_events", self._events),
            self.page_path("agenda/print/", "agenda_print", self._print),
            self.row_path("drag", require_POST(self._drag)),
        ]

    def state_of(self, appointment: Appointment) -> str:
        return appointment.seen_state

    def _sheet(self, request: AdminRequest) -> tuple[Sheet, dict[str, Any]]:
        choices = Choices(request.GET)
        choices.is_valid()
        chosen = choices.cleaned_data
        day, is_week, by_room = (
            chosen.get("day") or timezone.localdate(),
            chosen.get("span") == "week",
            chosen.get("by") == "room",
        )
        days = [day + DAY * (ahead - day.weekday()) for ahead in range(7)] if is_week else [day]
        start, end = Sheet([], days, by_room).span
        # Someone who takes no more bookings may still have visits.
        booked = Appointment.objects.filter(starts_at__gte=start, starts_at__lt=end).values("professional")
        people = within_role(request.user, Professional.objects.filter(Q(active=True) | Q(pk__in=booked)))
        locations, location = locations_to_choose(request)
        rooms = Resource.objects.filter(active=True)
        if location:
            hours = WorkingHours.objects.filter(is_at(location), not_over(days[0]))
            working = [period.professional_id for period in hours if any(map(period.applies_on, days))]
            people = people.filter(Q(pk__in=working) | Q(pk__in=booked.filter(is_at(location))))
            rooms = rooms.filter(is_at(location))
        everyone: list[Column] = list(rooms if by_room else people)
        only = [column for column in everyone if column.pk == chosen.get("only")]
        columns = only or (everyone[:1] if is_week else everyone)
        context = {
            "day": day,
            "is_week": is_week,
            "everyone": everyone,
            "locations": locations,
            "only": columns[0] if only or (is_week and columns) else None,
        }
        return Sheet(columns, days, by_room, location), context

    def _agenda(self, request: AdminRequest) -> HttpResponse:
        sheet, context = self._sheet(request)
        day, step = context["day"], DAY * len(sheet.days)
        hours = WorkingHours.objects.filter(not_over(sheet.days[0])).aggregate(first=Min("start"), last=Max("end"))
        setup = {
            "view": "timeGridWeek" if context["is_week"] else "resourceTimeGridDay",
            "date": str(day),
            "resources": [{"id": column.pk, "title": column.name} for column in sheet.columns],
            "hours": [hours["first"].hour, hours["last"].hour + 1] if hours["first"] else USUAL_HOURS,
            "opensAt": max(timezone.localtime().hour - 1, 0) if sheet.days == [timezone.localdate()] else 0,
            "byRoom": sheet.by_room,
            "mayBook": self.has_add_permission(request),
        }
        heading = capfirst(date_format(day, "YEAR_MONTH_FORMAT") if context["is_week"] else spoken_day(day))
        context.update(setup=setup, sheet=sheet, heading=heading, earlier=str(day - step), later=str(day + step))
        return render_page(
            request, "admin/scheduling/agenda.html", title=_("Agenda"), has_rooms=Resource.objects.exists(), **context
        )

    def _events(self, request: AdminRequest) -> HttpResponse:
        events = self._sheet(request)[0].events(
            within_role(request.user, appointments()), may_move=self.may(request, "change")
        )
        return JsonResponse({"events": events})

    def _print(self, request: AdminRequest) -> HttpResponse:
        sheet = self._sheet(request)[0]
        placed = sheet.visits(within_role(request.user, appointments()))
        lists = [
            (column, spoken_day(day), theirs)
            for day in sheet.days
            for column in sheet.columns
            if (
                theirs := [
                    appointment
                    for pk, appointment in placed
                    if pk == column.pk and timezone.localdate(appointment.starts_at) == day
                ]
            )
        ]
        days = " – ".join(dict.fromkeys(spoken_day(day) for day in (sheet.days[0], sheet.days[-1])))
        return render_page(request, "admin/scheduling/agenda_print.html", title=_("Agenda"), lists=lists, days=days)

    def _drag(self, request: AdminRequest, appointment: Appointment) -> HttpResponse:
        """Move an appointment that was dragged. A refusal comes back as a normal answer, which the dialog shows."""
        if not self.may(request, "change"):
            raise PermissionDenied
        if request.GET.get(STATE_PARAMETER) not in (None, appointment.seen_state):
            return JsonResponse({"problem": CHANGED_MEANWHILE})
        form, price = Move(request.POST), appointment.price
        if not form.is_valid():
            return JsonResponse({"problem": " ".join(str(text) for texts in form.errors.values() for text in texts)})
        wanted = form.cleaned_data
        allowed = within_role(request.user, Professional.objects.all())
        wanted["professional"] = get_object_or_404(allowed, pk=wanted["professional"] or appointment.professional_id)
        try:
            with noting_notices() as planned:
                move_appointment(appointment, **wanted, by=Source.STAFF, user=request.user)
        except Refusal as refusal:
            return JsonResponse(
                {"problem": str(refusal), "mayOverbook": isinstance(refusal, TimeRefused | OutsideAgeLimit)}
            )
        cautions = [*about_price(appointment, was=price), *about_clashes(appointment)]
        answer = {"caution": " ".join(cautions)} if cautions else {}
        if planned:
            outlook = outlook_of(planned[0])
            answer.update(told=line_about(planned[0], outlook), tone=outlook.tone)
        return JsonResponse(answer)
