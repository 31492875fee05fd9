"""What the clinic wants on the patient's record. It is asked for once, after the time is chosen, and never shown."""

import re
from datetime import date

from django.utils.translation import gettext as _

from agents.dialogue.requests import Reply, Request, ask
from agents.models import Question
from common.errors import Refusal
from common.text import fold
from scheduling.models import HealthPlan, Patient
from scheduling.patients.answer_words import NAMES
from scheduling.patients.collecting import Detail, Kind, clean_detail, details_in, fill_in_details, missing_details
from scheduling.patients.details import all_details

LONGEST_DETAILS = 2000
UNMISTAKABLE = (Kind.CPF, Kind.EMAIL, Kind.CARD)


def answering(request: Request, words: str) -> Request:
    return request.but(details_said=words[:LONGEST_DETAILS], details_open=())


def are_given_in(words: str, request: Request, *, is_asked: bool) -> bool:
    """Unless we have just asked, only what can be nothing else counts: it may come in a later message."""
    if not request.details_asked:
        return False
    lacking = [
        each for each in all_details() if each.key in request.details_asked and each.key not in dict(request.details)
    ]
    return bool(details_in(words, [each for each in lacking if is_asked or each.kind in UNMISTAKABLE]))


def are_spoken_of(words: str) -> bool:
    """As in "não sei o CPF, levo amanhã", whose day is not for the visit."""
    return any(re.search(rf"\b(?:{NAMES[kind]})\b", fold(words)) for kind in (*UNMISTAKABLE, Kind.BIRTH_DATE))


def collected(request: Request, patient: Patient, plan: HealthPlan | None) -> Request | Reply:
    """The request with what the patient has given, or the question for what they have not yet been asked."""
    given, asked, problems = dict(request.details), list(request.details_asked), []
    wanted = missing_details(patient, plan)
    said = details_in(request.details_said, wanted) if request.details_said else {}
    for detail in (each for each in wanted if each.key in said):
        try:
            given[detail.key] = clean_detail(detail, said[detail.key])
        except Refusal as refusal:
            if asked.count(detail.key) < 2:  # a slip gets one more try
                problems.append((detail, str(refusal)))
    if born := given.pop(Kind.BIRTH_DATE, None):
        patient.birth_date = date.fromisoformat(born)
        request, wanted = request.but(birth_date=patient.birth_date), missing_details(patient, plan)
    unasked = [each for each in wanted if each.key not in given and each.key not in asked]
    to_ask = list(dict.fromkeys([*(detail for detail, _problem in problems), *unasked]))
    asked += [each.key for each in to_ask]
    to_ask += [each for each in wanted if each.key in request.details_open and each not in to_ask]
    request = request.but(details_said="", details=tuple(given.items()), details_asked=tuple(asked))
    request = request.but(details_open=tuple(each.key for each in to_ask))
    return _ask(request, to_ask, [problem for _detail, problem in problems]) if to_ask else request


def _ask(request: Request, details: list[Detail], problems: list[str]) -> Reply:
    heading = _("Please send it again:") if problems else _("For the patient's record, please send:")
    lines = [" ".join([*problems, heading]), *(f"• {detail.label}" for detail in details)]
    later = _("Whatever you do not have at hand, you can give at the clinic.")
    return ask(Question.Kind.DETAILS, "\n".join([*lines, later]), request, [])


def note_on_file(patient: Patient, born: date | None, details: dict[str, str], plan: HealthPlan | None) -> None:
    fill_in_details(patient, {**details, Kind.BIRTH_DATE: str(born)} if born else details, plan)
