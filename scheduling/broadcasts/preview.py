"""What a list would do, worked out before anything is saved."""

from collections import Counter
from dataclasses import dataclass

from channels_app.models import Chat
from common.text import numbered
from scheduling.broadcasts.audience import on_the_list
from scheduling.broadcasts.content import content_for
from scheduling.broadcasts.pace import Forecast, forecast
from scheduling.broadcasts.records import check_broadcast
from scheduling.models import Broadcast, Patient, Recipient

Outcome = Recipient.Outcome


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
    rows = list(on_the_list(broadcast).values_list("outcome", "contact", "pk"))
    left_out = Counter(outcome for outcome, _contact, _pk in rows)
    reached = {contact: pk for outcome, contact, pk in reversed(rows) if outcome == "waiting"}
    left_out[Outcome.SAME_PHONE] = left_out.pop(Outcome.WAITING, 0) - len(reached)
    patient = Patient.objects.filter(pk=min(reached.values(), default=0)).select_related("contact").first()
    content = content_for(broadcast, patient) if patient else None
    text = numbered(content.text, [label for label, _meaning in content.answers if label]) if content else ""
    wrote = Chat.objects.filter(instance=broadcast.instance, last_received_at__isnull=False)
    strangers = reached.keys() - wrote.values_list("contact", flat=True) if broadcast.instance.has_ramp else ()
    counts = {outcome: left_out[outcome] for outcome in Outcome if left_out[outcome]}
    return Preview(len(reached), counts, patient, text, forecast(broadcast, len(reached), len(strangers)))
