"""What a list would do, worked out before anything is saved."""

from dataclasses import dataclass
from random import Random

from django.db.models import Count, Min, Q

from channels_app.models import Chat, Instance
from common.id_lists import IdsOf, id_list
from common.text import numbered
from scheduling.broadcasts.audience import on_the_list
from scheduling.broadcasts.content import content_for
from scheduling.broadcasts.pace import Forecast, forecast
from scheduling.broadcasts.records import check_broadcast
from scheduling.models import Broadcast, Patient, Recipient

Outcome = Recipient.Outcome
SAMPLE = 2000


@dataclass(frozen=True)
class Preview:
    phones: int
    left_out: dict[Recipient.Outcome, int]
    # The first patient, and the message as they would read it.
    patient: Patient | None
    text: str
    forecast: Forecast


def preview_of(broadcast: Broadcast) -> Preview:
    check_broadcast(broadcast)
    # One pass over the list, which may hold every patient.
    by_outcome = on_the_list(broadcast).order_by().values("outcome")
    rows = {row["outcome"]: row for row in by_outcome.annotate(contacts=IdsOf("contact"), first=Min("pk"))}
    reached = rows.pop(Outcome.WAITING, {"contacts": [], "first": 0})
    phones = set(reached["contacts"])
    counts = {outcome: len(row["contacts"]) for outcome, row in rows.items()}
    counts[Outcome.SAME_PHONE] = len(reached["contacts"]) - len(phones)
    left_out = {outcome: counts[outcome] for outcome in Outcome if counts.get(outcome)}
    patient = Patient.objects.filter(pk=reached["first"]).select_related("contact").first()
    content = content_for(broadcast, patient) if patient else None
    text = numbered(content.text, [label for label, _meaning in content.answers if label]) if content else ""
    strangers = _never_wrote(broadcast.instance, phones) if broadcast.instance.has_ramp else 0
    return Preview(len(phones), left_out, patient, text, forecast(broadcast, len(phones), strangers))


def _never_wrote(number: Instance, contacts: set[int]) -> int:
    """Only the forecast depends on this, so a long list is judged by a sample."""
    sample = Random(0).sample(list(contacts), min(len(contacts), SAMPLE))
    chats = Chat.objects.filter(contact__in=id_list(sample), last_received_at__isnull=False)
    wrote = chats.aggregate(count=Count("pk", filter=Q(instance=number)))["count"]
    return round(len(contacts) * (1 - wrote / len(sample))) if sample else 0
