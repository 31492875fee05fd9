"""The one check of a yes, for chat and phone. It looks for a reason to doubt one."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from agents.dialogue.requests import Request
from agents.reader.agreement.doubts import Doubt, Proposed, doubt_in
from channels_app.models import Contact
from scheduling.models import Appointment, Professional, Service, WaitlistOffer
from scheduling.patients.records import patients_of, writer_among

__all__ = ["Doubt", "doubt_about"]

# These take the same words of agreement as another kind of change.
READ_AS = {"take_offer": "move", "confirm": "book"}


def doubt_about(
    contact: Contact, answer: str, changes: Sequence[Request], *, has_more: bool = False, needs_a_yes: bool = False
) -> Doubt | None:
    """`has_more` if the same message also asks for something else. `needs_a_yes` if no model has heard a yes."""
    patients = list(patients_of(contact.pk))
    concerned = _concerned(changes)
    offers = list(
        WaitlistOffer.objects.filter(pk__in=[each.offer for each in changes if each.offer]).select_related(
            "freed", "entry"
        )
    )
    concerned |= {offer.entry.patient_id for offer in offers}
    doctors = {each.professional or (each.was and each.was[1]) for each in changes} | {
        each.freed.professional_id for each in offers
    }
    doctors |= {professional for change in changes for _service, professional, _start in change.stops}
    writer = writer_among(patients, contact)
    proposed = Proposed(
        goals=frozenset(READ_AS.get(change.goal, change.goal) for change in changes),
        today=timezone.localdate(),
        starts=[
            *(start for change in changes for start in _starts(change)),
            *(timezone.localtime(each.starts_at) for each in offers),
        ],
        leaves=[timezone.localtime(change.was[0]) for change in changes if change.was and change.goal == "move"],
        professionals=list(Professional.objects.filter(pk__in=filter(None, doctors)).values_list("name", flat=True)),
        bystanders=[patient.name for patient in patients if concerned.isdisjoint({patient.pk, patient.name})],
        is_for_another=concerned != {writer.pk if writer else None},
        has_more=has_more,
        needs_a_yes=needs_a_yes,
        language=contact.spoken_language,
    )
    return doubt_in(answer, proposed)


def _concerned(changes: Sequence[Request]) -> set[int | str | None]:
    """The ids of the patients, or the names of those who are not on file."""
    changed = Appointment.objects.filter(pk__in=[change.appointment for change in changes if change.appointment])
    booked = (who for change in changes if change.goal == "book" for who in (change.person, *change.companions))
    return {*booked, *changed.values_list("patient", flat=True)}


def _starts(change: Request) -> list[datetime]:
    """In the clinic's zone and the patient's, with those of the companions."""
    first = change.starts_at or (change.was and change.was[0])
    if not first:
        return []
    if later := [start for _id, _professional, start in change.stops] or [each[1] for each in change.trip_was]:
        return [local for start in later for local in change.in_each_zone(start)]
    minutes = Service.objects.get(pk=change.service or 0).duration_minutes if change.companions else 0
    starts = [first + timedelta(minutes=minutes * place) for place in range(1 + len(change.companions))]
    return [local for start in starts for local in change.in_each_zone(start)]
