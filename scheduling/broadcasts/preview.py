"""What a list would do, worked out before anything is saved."""

from dataclasses import dataclass

from django.db.models import Count, Min, Q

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
    wrote = Chat.objects.filter(instance=broadcast.instance, last_received_at__isnull=False).values("contact")
    # One pass over the list, which may hold every patient.
    by_outcome = on_the_list(broadcast).order_by().values("outcome")
    counted = by_outcome.annotate(
        patients=Count("pk"),
        phones=Count("contact", distinct=True),
        known=Count("contact", distinct=True, filter=Q(contact__in=wrote)),
        first=Min("pk"),
    )
    rows = {row["outcome"]: row for row in counted}
    reached = rows.pop(Outcome.WAITING, {"patients": 0, "phones": 0, "known": 0, "first": 0})
    rows[Outcome.SAME_PHONE] = {"patients": reached["patients"] - reached["phones"]}
    left_out = {outcome: count for outcome in Outcome if (count := rows.get(outcome, {}).get("patients"))}
    patient = Patient.objects.filter(pk=reached["first"]).select_related("contact").first()
    content = content_for(broadcast, patient) if patient else None
    text = numbered(content.text, [label for label, _meaning in content.answers if label]) if content else ""
    phones = reached["phones"]
    return Preview(phones, left_out, patient, text, forecast(broadcast, phones, phones - reached["known"]))
