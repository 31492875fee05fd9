"""The signed link to one visit. It follows the visit when that moves, and dies with the patient's phone."""

import re
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from datetime import timedelta

from django.conf import settings
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import base36_to_int, int_to_base36
from django.utils.translation import gettext as _

from channels_app.models import Access
from scheduling.booking.queries import STILL_OWED_FOR, appointments
from scheduling.models import Appointment, BookingPage
from scheduling.wording import clock_of
from tenants.scope import all_clinics

LASTS_AFTER_THE_VISIT = timedelta(hours=12)
# Only letters and digits, since WhatsApp formats what stands between underscores.
TOKEN = re.compile(r"([0-9a-z]{1,12})-([0-9A-Za-z]{22})")


def _signature(visit: Appointment) -> str:
    # The moment of booking tells it from a visit that gets the same id after a backup is restored.
    facts = f"{visit.pk}:{visit.created_at.timestamp():.0f}:{visit.patient.contact_id}"
    signed = urlsafe_b64encode(salted_hmac("visit link", facts, algorithm="sha256").digest()).decode()
    return signed[:22].replace("-", "a").replace("_", "b")


def visit_path(visit: Appointment) -> str:
    return reverse("visit", args=[f"{int_to_base36(visit.pk)}-{_signature(visit)}"])


def visit_url(visit: Appointment) -> str:
    return settings.PUBLIC_BASE_URL + visit_path(visit)


def visit_at(token: str) -> Appointment | None:
    """The visit of any clinic whose link this is, while the link lasts."""
    if not (match := TOKEN.fullmatch(token)):
        return None
    with all_clinics():
        visit = appointments().select_related("clinic").filter(pk=base36_to_int(match[1])).first()
    if visit is None or not constant_time_compare(match[2], _signature(visit)):
        return None
    contact, is_owed_a_time = visit.patient.contact, visit.status == Appointment.Status.DISPLACED
    if contact is None or contact.access == Access.REJECTED or visit.patient.is_deceased:
        return None
    lasts = STILL_OWED_FOR if is_owed_a_time else LASTS_AFTER_THE_VISIT
    return visit if timezone.now() < visit.ends_at + lasts else None


def _goes_in_notices(visit: Appointment) -> bool:
    page = BookingPage.current()
    return page.enabled and page.links_in_notices and not visit.is_test


def link_facts(visits: Sequence[Appointment]) -> dict[str, str]:
    """For an approved template, which sends no paragraph of ours."""
    return {"link": " ".join(map(visit_url, visits))} if _goes_in_notices(visits[0]) else {}


def links_to(visits: Sequence[Appointment]) -> str:
    """The paragraph that a notice about these visits carries, if any."""
    if not _goes_in_notices(visits[0]):
        return ""
    if len(visits) == 1:
        return _("See or change this visit: %(link)s") % {"link": visit_url(visits[0])}
    lines = (f"{each.patient.first_name}, {clock_of(each.starts_at)}: {visit_url(each)}" for each in visits)
    return "\n".join([_("See or change a visit:"), *lines])
