"""One timeline of a patient's visits, and of the messages, calls and consent of their phone."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from channels_app.admin.transcript import Bubble
from channels_app.models import Chat, ConsentChange, Kind, Message
from common.text import whole_number
from scheduling.booking.queries import appointments
from scheduling.models import Patient
from tenants.accounts.roles import within_role
from tenants.admin.pages import AdminRequest

TABS = {
    "all": _("Everything"),
    "visit": _("Visits"),
    "message": _("Messages"),
    "call": _("Calls"),
    "consent": _("Consent"),
}
PAGE = 40
LAST_PAGE = 500


@dataclass(frozen=True)
class Entry:
    kind: str
    at: datetime
    row: Any

    @property
    def bubble(self) -> Bubble:
        return Bubble(self.row, None, [])


def timeline(request: AdminRequest, patient: Patient) -> dict[str, Any]:
    show = request.GET["show"] if request.GET.get("show") in TABS else "all"
    page = min(whole_number(request.GET.get("older", "")), LAST_PAGE)
    sources = {kind: source for kind, source in _sources(request, patient).items() if show in ("all", kind)}
    end = (page + 1) * PAGE
    # Only times and ids are merged, so an old page costs little more than the first.
    newest_first = sorted(
        (
            (at, kind, pk)
            for kind, (rows, field) in sources.items()
            for at, pk in rows.order_by(f"-{field}", "-pk").values_list(field, "pk")[: end + 1]
        ),
        reverse=True,
    )
    shown = newest_first[end - PAGE : end]
    loaded = {
        # The id 0 keeps the number of queries the same whatever a page holds.
        kind: rows.in_bulk([0, *(pk for _at, its_kind, pk in shown if its_kind == kind)])
        for kind, (rows, _field) in sources.items()
    }
    return {
        "timeline": [Entry(kind, at, loaded[kind][pk]) for at, kind, pk in shown if pk in loaded[kind]],
        "timeline_tabs": TABS,
        "show": show,
        "older": page,
        "has_older": len(newest_first) > end and page < LAST_PAGE,
    }


def chats_of(request: AdminRequest, patient: Patient) -> QuerySet[Chat]:
    """Those of the patient's phone, and of the phones that they had."""
    contacts = [patient.contact_id or 0, *patient.earlier_phones.values_list("contact", flat=True)]
    return within_role(request.user, Chat.objects.filter(contact__in=contacts))


def _sources(request: AdminRequest, patient: Patient) -> dict[str, tuple[QuerySet[Any], str]]:
    """Each kind's rows, and the field that dates them."""
    contact = patient.contact_id or 0
    chats = list(chats_of(request, patient).values_list("pk", flat=True)) or [0]
    said = Message.objects.filter(chat__in=chats, is_private=False).select_related("author", "chat__contact")
    return {
        "visit": (within_role(request.user, appointments()).filter(patient=patient), "starts_at"),
        "message": (said.exclude(kind__in=[Kind.REACTION, Kind.CALL]), "written_at"),
        "call": (said.filter(kind=Kind.CALL), "written_at"),
        "consent": (ConsentChange.objects.filter(contact=contact).select_related("by"), "created_at"),
    }
