"""A chat's list of requests. It is kept on the open question, and so lasts through side questions."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from agents.dialogue.answers import QUESTION_LIFETIME
from agents.dialogue.requests import PERSON, THEIR_RECORD, Request, Window
from agents.models import Question
from common.text import fold
from scheduling.availability.itineraries import MOST_PROCEDURES
from tenants.models.compiled import compiled

CHANGES = ("book", "move", "cancel")
# The goals that may need more than one turn.
LISTED = (*CHANGES, "wait")
MOST_REQUESTS = 6
WHO = ("patient", "patient_name", "for_someone_else")
WHEN = (*Window.model_fields, "other_windows")
PAYER = ("plan", "private")


@compiled
def _open_since(chat_id: int, moment: datetime) -> QuerySet[Question]:
    still_open = Question.objects.filter(chat=chat_id, is_open=True, message__created_at__gt=moment)
    return still_open.select_related("message").order_by("-pk")


def open_question(chat_id: int) -> Question | None:
    return _open_since(chat_id, timezone.now() - QUESTION_LIFETIME).first()


def requests_in(question: Question | None) -> list[Request]:
    """The one that it asks about, then the others."""
    return [Request.model_validate(each) for each in (question.request, *question.others)] if question else []


def changes_in(question: Question) -> list[Request]:
    """What a yes to this read-back agrees to."""
    return [request for request in requests_in(question) if request.goal in CHANGES]


def at_places(requests: Sequence[Request], places: Sequence[int]) -> list[Request]:
    """Places count from 1. With none, all of the requests."""
    return [request for place, request in enumerate(requests, 1) if not places or place in places]


def asks_the_same(one: Question, other: Question) -> bool:
    return (one.kind, one.request, one.others) == (other.kind, other.request, other.others)


def merged(pending: Sequence[Request], incoming: Sequence[Request]) -> list[Request]:
    """Each new request takes the place of the one that it restates or, failing that, of the one being asked about."""
    result, untouched = list(pending), list(range(len(pending)))
    restates: dict[int, int] = {}
    for at, request in enumerate(incoming):
        fitting = [place for place in untouched if restated_by(pending[place], request)]
        exact = [place for place in fitting if _same_person_and_time(pending[place], request)]
        place = next(iter([*exact, *fitting]), None)
        if place is not None:
            untouched.remove(place)
            restates[at] = place
    for at, request in enumerate(incoming):
        plain = request.but(also=False, is_partial=False)
        if at in restates:
            others = [each for each in incoming if each is not request]
            result[restates[at]] = _completed(plain, pending[restates[at]], others) if request.is_partial else plain
        elif 0 in untouched and not request.also:
            untouched.remove(0)
            result[0] = plain
        elif plain not in result:
            result.append(plain)
    return result


def displaced(pending: Sequence[Request], result: Sequence[Request]) -> list[Request]:
    """Those whose place `merged` gave to a request about something else."""
    return [old for old, new in zip(pending, result, strict=False) if not _is_same_subject(old, new)]


def _is_same_subject(old: Request, new: Request) -> bool:
    if old.appointment and new.appointment:
        return old.appointment == new.appointment
    return new.goal in (old.goal, "wait") and _may_be_one_service(old, new)


def _may_be_one_service(old: Request, new: Request) -> bool:
    """Any procedure of a trip stands for the trip."""
    if old.more_services or new.more_services or (old.service and new.services):
        known, meant = ({pk for procedure in each.procedures for pk in procedure} for each in (old, new))
        return not (known and meant) or not known.isdisjoint(meant)
    return _agree(old.service, new.service)


def restated_by(old: Request, new: Request) -> bool:
    if old.appointment and new.appointment:
        return old.appointment == new.appointment and (old.goal == "wait") == (new.goal == "wait")
    if new.also or old.goal != new.goal or (new.goal != "book" and not new.is_partial):
        return False
    return _may_be_one_service(old, new) and _may_be_one_person(old, new)


def _same_person_and_time(old: Request, new: Request) -> bool:
    return new.starts_at is not None and (old.person, old.starts_at) == (new.person, new.starts_at)


def _agree(one: object, other: object) -> bool:
    return one is None or other is None or fold(str(one)) == fold(str(other))


def _may_be_one_person(old: Request, new: Request) -> bool:
    return _agree(old.person, new.person) and not (new.for_someone_else and not new.person and old.patient)


def _completed(new: Request, old: Request, others: Sequence[Request]) -> Request:
    """What the patient has already told us is not asked again. `others` came in the same turn as `new`."""
    if new.goal != old.goal:
        return new
    new = _with_its_procedures(new, old, others)
    for name in (
        "appointment",
        "zone",
        "first_visit",
        "intake_answers",
        "companions_born",
        "one_at_a_time",
        "whole_trip",
    ):
        new = _filled(new, old, [name])
    new = _filled(new, old, PAYER)
    if new.for_someone_else and not (old.patient_name or old.for_someone_else):
        return new
    for name in THEIR_RECORD:
        new = _filled(new, old, [name])
    return new if new.person else new.but(**{name: getattr(old, name) or getattr(new, name) for name in WHO})


def _with_its_procedures(new: Request, old: Request, others: Sequence[Request]) -> Request:
    """A trip keeps the procedures that the turn does not speak of, and vague words undo no earlier choice."""
    left = list(filter(None, old.procedures))
    procedures = []
    for meant in new.procedures:
        earlier = next((each for each in left if not meant or set(each) & set(meant)), ())
        left = [each for each in left if each != earlier]
        procedures.append(tuple(pk for pk in earlier if not meant or pk in meant) or meant)
    apart = {pk for each in others if each.goal == "book" for procedure in each.procedures for pk in procedure}
    kept = [each for each in left if apart.isdisjoint(each)] if old.more_services and new.more_services is None else []
    return new.for_procedures(*procedures, *kept)


def with_trips(requests: Sequence[Request]) -> list[Request]:
    """Bookings of different services, for one patient and the same time or none, become one trip."""
    result: list[Request] = []
    for request in requests:
        place = next((at for at, earlier in enumerate(result) if _go_together(earlier, request)), None)
        if place is None:
            result.append(request)
            continue
        trip = result[place].for_procedures(*result[place].procedures, *request.procedures)
        for names in (PAYER, WHEN, ("location",), ("professional",)):
            trip = _filled(trip, request, names)
        result[place] = trip.but(any_professional=trip.any_professional and request.any_professional)
    return result


def _go_together(one: Request, other: Request) -> bool:
    if any(
        each.goal != "book" or each.one_at_a_time or each.weekly or each.companions or each.adding_companion
        for each in (one, other)
    ):
        return False
    procedures = [*one.procedures, *other.procedures]
    named = {each.professional for each in (one, other) if each.professional and not each.any_professional}
    return (
        all(procedures)
        and len(set(procedures)) == len(procedures) <= MOST_PROCEDURES
        and one.starts_at == other.starts_at
        and (_when(one) == _when(other) or not (one.has_a_time and other.has_a_time))
        and other.person in (None, one.person)
        and other.for_someone_else in (False, one.for_someone_else)
        and len(named) < 2
        and _agree(one.location, other.location)
        and len({(each.plan, each.private) for each in (one, other)} - {(None, False)}) < 2
    )


def _when(request: Request) -> tuple[object, ...]:
    return tuple(getattr(request, name) for name in WHEN)


def _filled(request: Request, source: Request, names: Sequence[str]) -> Request:
    is_unsaid = all(getattr(request, name) == Request.model_fields[name].default for name in names)
    return request.but(**{name: getattr(source, name) for name in names}) if is_unsaid else request


def like(request: Request, earlier: Request) -> Request:
    """A second booking is for the first one's patient, and paid in the same way, unless it says otherwise."""
    if earlier.goal != "book" or request.goal not in ("book", "wait"):
        return request
    is_a_second_service = request.service != earlier.service or request.goal == "wait"
    if not request.person and request.for_someone_else == earlier.for_someone_else and is_a_second_service:
        request = request.but(**{name: getattr(earlier, name) for name in PERSON})
    if not (request.person and request.person == earlier.person):
        return request
    for names in (PAYER, *([name] for name in THEIR_RECORD)):
        request = _filled(request, earlier, names)
    return request
