"""A chat's list of requests. It is kept on the open question, and so lasts through side questions."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from agents.dialogue.answers import QUESTION_LIFETIME
from agents.dialogue.requests import Request
from agents.models import Question
from common.text import fold
from tenants.models.compiled import compiled

CHANGES = ("book", "move", "cancel")
# The goals that may need more than one turn.
LISTED = (*CHANGES, "wait")
MOST_REQUESTS = 6
PERSON = ("patient", "patient_name", "for_someone_else", "birth_date")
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
            result[restates[at]] = _completed(plain, pending[restates[at]]) if request.is_partial else plain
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
    return new.goal in (old.goal, "wait") and _agree(old.service, new.service)


def restated_by(old: Request, new: Request) -> bool:
    if old.appointment and new.appointment:
        return old.appointment == new.appointment and (old.goal == "wait") == (new.goal == "wait")
    if new.also or old.goal != new.goal or (new.goal != "book" and not new.is_partial):
        return False
    return _agree(old.service, new.service) and _may_be_one_person(old, new)


def _same_person_and_time(old: Request, new: Request) -> bool:
    return new.starts_at is not None and (old.person, old.starts_at) == (new.person, new.starts_at)


def _agree(one: object, other: object) -> bool:
    return one is None or other is None or fold(str(one)) == fold(str(other))


def _may_be_one_person(old: Request, new: Request) -> bool:
    return _agree(old.person, new.person) and not (new.for_someone_else and not new.person and old.patient)


def _completed(new: Request, old: Request) -> Request:
    """What the patient has already told us is not asked again."""
    if new.goal != old.goal:
        return new
    for names in (("service",), ("appointment",), ("zone",), ("first_visit",), ("intake_answers",), PAYER):
        new = _filled(new, old, names)
    if not (new.person or (new.for_someone_else and not old.patient_name)):
        new = new.but(**{name: getattr(old, name) or getattr(new, name) for name in PERSON})
    return new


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
    return _filled(request, earlier, PAYER) if request.person and request.person == earlier.person else request
