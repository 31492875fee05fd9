"""What a list's message says to one patient, and which answers it takes."""

from dataclasses import replace

from django.utils import translation
from django.utils.translation import gettext as _

from common.text import paragraphs
from scheduling.booking.queries import appointments
from scheduling.broadcasts.audience import on_the_list, visits_meant
from scheduling.models import Broadcast, Patient
from scheduling.notices.content import asking_to_confirm
from scheduling.notices.outreach import AFRESH, NoticeContent
from scheduling.notices.texts import fill
from tenants.scope import current_clinic

# A message's `details["notice"]`.
TO_A_LIST, TO_A_LIST_FOR_STAFF = "list", "list_for_staff"


def kind_of(broadcast: Broadcast) -> str:
    return TO_A_LIST_FOR_STAFF if broadcast.asks == Broadcast.Asks.STAFF else TO_A_LIST


def content_for(broadcast: Broadcast, patient: Patient) -> NoticeContent:
    assert patient.contact is not None
    facts: dict[str, object] = {"name": patient.first_name, "clinic": current_clinic().name}
    text = fill(broadcast.text, facts)
    with translation.override(patient.contact.spoken_language):
        if not broadcast.template:
            way_out = _("To get no more messages from us, reply STOP.")
            return _asking(broadcast, patient, paragraphs(text, way_out))
        content = _asking(broadcast, patient, text)
    # Nothing may be added to an approved text, so its answers are understood but not listed.
    values = [[name, fill(value, facts)] for name, value in broadcast.template["values"]]
    unlisted = [("", meaning) for _label, meaning in content.answers]
    return replace(content, answers=unlisted, template={**broadcast.template, "values": values})


def _asking(broadcast: Broadcast, patient: Patient, text: str) -> NoticeContent:
    match broadcast.asks:
        case Broadcast.Asks.BOOKING:
            book = {"goal": "book", "patient": patient.pk, "professional": broadcast.professional_id}
            return NoticeContent(text, "invitation", book, [(_("See free times"), book)])
        case Broadcast.Asks.CONFIRMATION:
            listed = on_the_list(broadcast, patient.contact_id).filter(outcome="waiting").values("pk")
            meant = visits_meant(broadcast).filter(patient__in=listed)
            return asking_to_confirm(text, list(appointments().filter(pk__in=meant)))
        case Broadcast.Asks.STAFF:
            return NoticeContent(text, "menu", AFRESH)
    return NoticeContent(text)
