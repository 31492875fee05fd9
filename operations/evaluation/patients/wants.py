"""What a patient still lacks, and whether an option or a read-back would give it to them."""

from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone

from agents.dialogue.requests import Request
from channels_app.models import Contact
from operations.evaluation.judging.calendar import compared, each_week, satisfies, visits_of
from operations.evaluation.scripts.format import Visit
from operations.evaluation.scripts.when import When
from scheduling.availability.rules import providers_of
from scheduling.booking.series import following
from scheduling.models import Appointment, HealthPlan, Patient, Professional, Service
from scheduling.waitlist.freed import waiting


class Wants:
    """It holds for the calendar as it is now, so make a new one after each message."""

    def __init__(self, contact: Contact, visits: list[Visit], waitlist: list[Visit]) -> None:
        self.contact, self.visits, self.held = contact, visits, visits_of(contact)
        self.missing, self.spare = compared(visits, self.held.values())
        self.not_waiting = [visit for visit in waitlist if not self._is_waiting_for(visit)]
        # A visit that is not wanted is to be moved if one like it is missing, and else to be cancelled.
        self.to_book, self.to_move, self.to_cancel = list(self.missing), dict[int, Visit](), list[int]()
        for pk, held in ((pk, held) for pk, held in self.held.items() if held in self.spare):
            alike = (each for each in self.to_book if (each.patient, each.service) == (held.patient, held.service))
            if target := next(alike, None):
                self.to_move[pk] = target
                self.to_book.remove(target)
            else:
                self.to_cancel.append(pk)

    @property
    def are_met(self) -> bool:
        return not (self.missing or self.spare or self.not_waiting)

    @property
    def unconfirmed(self) -> list[Visit]:
        confirmed = [each for each in self.held.values() if each.confirmed]
        wanted = (each for each in self.visits if each.confirmed and each not in self.missing)
        return [each for each in wanted if not any(satisfies(held, each) for held in confirmed)]

    def are_met_by(self, changes: tuple[Request, ...]) -> bool:
        """Whether these are all the changes that the patient wants, and no others."""
        return bool(changes) and compared(self.visits, self._after(changes)) == ([], [])

    def are_served_by(self, changes: tuple[Request, ...]) -> bool:
        """Whether the patient wants each of these changes, and maybe others too."""
        after = self._after(changes)
        _missing, spare = compared(self.visits, after)
        keeps_the_rest = all(each in after for each in self.held.values() if each not in self.spare)
        adds_nothing_unwanted = all(each in self.spare for each in spare)
        is_right = keeps_the_rest and adds_nothing_unwanted and all(map(self.allow, changes))
        return self.are_met_by(changes) or (bool(changes) and is_right)

    def allow(self, request: Request) -> bool:
        """Whether nothing that the request has settled goes against what the patient wants."""
        match request.goal:
            case "book" | "wait":
                return bool(self.visits_meant_by(request))
            case "move":
                targets = (visit for pk, visit in self.to_move.items() if request.appointment in (None, pk))
                return any(_has_the_time_and_professional(request, visit) for visit in targets)
            case "cancel":
                return any(request.appointment in (None, pk) for pk in self.to_cancel)
            case "confirm":
                meant = [self.held[pk] for pk in request.visits if pk in self.held]
                return bool(meant) and all(any(satisfies(one, each) for each in self.unconfirmed) for one in meant)
        return False

    def visits_meant_by(self, request: Request) -> list[Visit]:
        on_file = set(self.contact.patients.values_list("name", flat=True))
        name = _name_of(request.person) if request.person else ""
        meant = {_name(Service, pk) for procedure in request.procedures for pk in procedure}
        return [
            visit
            for visit in (self.not_waiting if request.goal == "wait" else self.to_book)
            if _has_the_time_and_professional(request, visit)
            and (not any(request.procedures) or visit.service in meant)
            and (visit.plan is None if request.private else _name(HealthPlan, request.plan) in (None, visit.plan))
            and name.casefold() in ("", visit.patient.casefold())
            and not (request.for_someone_else and not name and visit.patient in on_file)
        ]

    def _after(self, changes: tuple[Request, ...]) -> list[Visit]:
        held, new = dict(self.held), []
        for change in changes:
            if change.goal == "book":
                new += _booked_by(change)
            elif change.goal == "cancel":
                later = following(Appointment.objects.get(pk=change.appointment or 0)) if change.whole_series else []
                for pk in (change.appointment, *(each.pk for each in later), *(each[0] for each in change.trip_was)):
                    held.pop(pk or 0, None)
            elif change.stops:
                for service, person, start in change.stops:
                    pk = next(each[0] for each in change.trip_was if held[each[0]].service == _name(Service, service))
                    held[pk] = held[pk].model_copy(
                        update={"at": _when(start), "professional": _name(Professional, person)}
                    )
            elif change.appointment in held and change.starts_at:
                professional = _name(Professional, change.professional) or held[change.appointment].professional
                moved = {"at": _when(change.starts_at), "professional": professional}
                held[change.appointment] = held[change.appointment].model_copy(update=moved)
        return [*held.values(), *new]

    def _is_waiting_for(self, visit: Visit) -> bool:
        own = waiting().filter(patient__contact=self.contact, patient__name=visit.patient, service__name=visit.service)
        return any(not visit.at.is_exact or entry.suits(timezone.make_aware(visit.at.start)) for entry in own)


def _booked_by(change: Request) -> list[Visit]:
    assert change.starts_at is not None
    length = timedelta(minutes=Service.objects.get(pk=change.service or 0).duration_minutes)
    places = [(change.person or "", *stop) for stop in change.stops] or [
        (who, change.service or 0, change.professional or 0, change.starts_at + length * place)
        for place, who in enumerate([change.person or "", *change.companions])
    ]
    plan = None if change.private else change.plan
    visits = [
        Visit.model_construct(
            at=_when(start),
            patient=_name_of(who),
            service=_name(Service, service),
            professional=_name(Professional, professional),
            plan=_name(HealthPlan, plan) if providers_of(service, plan).exists() else None,
            weekly=change.weekly,
        )
        for who, service, professional, start in places
    ]
    return [week for visit in visits for week in each_week(visit)]


def _has_the_time_and_professional(request: Request, visit: Visit) -> bool:
    professional = _name(Professional, request.professional)
    is_the_time = request.starts_at is None or visit.at.includes(timezone.localtime(request.starts_at))
    return is_the_time and (professional is None or visit.professional in (None, professional))


def _when(moment: datetime) -> When:
    return When.exactly(timezone.localtime(moment))


def _name(model: Any, pk: int | None) -> str | None:
    return model.objects.get(pk=pk).name if pk else None


def _name_of(who: int | str) -> str:
    return who if isinstance(who, str) else Patient.objects.get(pk=who).name
