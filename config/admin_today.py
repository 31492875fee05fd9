"""The first page: what needs a person, who is coming, and whether WhatsApp is up."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.admin.try_it import may_try
from channels_app.admin.numbers import state_tag
from channels_app.instances import numbers
from config.admin_setup import may_set_up
from scheduling.admin.appointments import from_today
from scheduling.models import Appointment, Professional
from scheduling.visits import to_call, visits
from scheduling.wording import spoken_day
from tenants.admin.attention import first_items
from tenants.admin.pages import AdminRequest, render_page
from tenants.install import is_all_sending_suspended
from tenants.roles import within_role
from tenants.scope import active_clinic

VISITS_TODAY_SHOWN = 100
LATER_VISITS_SHOWN = 8


def today(request: AdminRequest) -> HttpResponse:
    if active_clinic() is None:
        return render_page(request, "admin/no_clinic.html", title=_("No clinic yet"))
    if may_set_up(request) and not Professional.objects.exists():
        return redirect("admin:setup")
    day = timezone.localdate()
    own_visits = within_role(request.user, visits())
    ahead = own_visits.filter(from_today()).exclude(status=Appointment.Status.CANCELLED)
    own_numbers = list(numbers())
    return render_page(
        request,
        "admin/today.html",
        title=_("Today"),
        day=spoken_day(day),
        visits_today=ahead.filter(starts_at__date=day)[:VISITS_TODAY_SHOWN],
        later_visits=ahead.filter(starts_at__date__gt=day)[:LATER_VISITS_SHOWN],
        to_call=own_visits.filter(to_call())[:VISITS_TODAY_SHOWN],
        numbers=[(number, state_tag(number)) for number in own_numbers],
        pairs_contacts=not all(number.business_mode for number in own_numbers),
        all_suspended=is_all_sending_suspended(),
        may_try=may_try(request),
        **first_items(),
    )
