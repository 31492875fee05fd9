"""What the prompt leaves out: the part that matches the conversation goes with each request, and a tool finds more."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from agents.dialogue.request_list import requests_in
from agents.engine.state import Turn
from agents.knowledge.passages import Passage
from agents.knowledge.search import ROOM, best_passages, under_headings
from agents.receptionist.arguments import Text, Tool
from agents.receptionist.catalog import Subjects, describe, is_outlined
from agents.receptionist.clinic_data import is_searched
from channels_app.models import Message, Origin

# In characters. Passages get what is left of ROOM by the catalogue's lines and the history, and this at least.
LEAST_ROOM = 1400
ROOM_IN_A_RESULT = 900
MESSAGES_RECALLED = 3
FROM_THE_CATALOGUE = "From the catalogue, what may bear on this conversation:"
FROM_THE_DOCUMENTS = "Passages of the clinic's documents, the likeliest first. Use only those that answer them:"
NOTHING_MORE = "Nothing more was found."

Query = Annotated[Text, Field(description="A few formal words, in the clinic's language")]


class LookUp(Tool):
    """Search the clinic's catalogue and documents for what you were not shown. The patient sees nothing."""

    name = "look_up"
    query: Query


def has_more_to_look_up() -> bool:
    return is_outlined() or is_searched()


@dataclass
class Shown:
    """All that a model has been shown in one turn, beyond the standing prompt."""

    lines: list[str] = field(default_factory=list)
    passages: list[Passage] = field(default_factory=list)

    def as_a_note(self) -> str:
        catalogue = [FROM_THE_CATALOGUE, *self.lines] if self.lines else []
        documents = [FROM_THE_DOCUMENTS, *in_lines(self.passages)] if self.passages else []
        return "\n".join([*catalogue, *documents])

    def look_up(self, query: str, room: int = ROOM_IN_A_RESULT) -> list[str]:
        """Only what is new."""
        lines = [line for line in describe(Subjects.named_in(query)) if line not in self.lines] if is_outlined() else []
        room = max(room - sum(map(len, lines)), room // 3)
        passages = best_passages(query, room, besides=self.passages) if is_searched() else []
        self.lines += lines
        self.passages += passages
        return [*lines, *in_lines(passages)]


def in_lines(passages: Iterable[Passage]) -> list[str]:
    return [f"[{heading}] " + " ".join(texts) for heading, texts in under_headings(passages).items()]


def shown_first(turn: Turn, past: list[Message]) -> Shown:
    earlier = [each.text for each in reversed(past) if each.origin == Origin.CONTACT and not each.deleted_at]
    outlined, searched = is_outlined(), is_searched()
    if not (outlined or searched):
        return Shown([])
    named = Subjects.named_in(turn.text)
    lines = describe(_subjects(turn, named, earlier[:MESSAGES_RECALLED])) if outlined else []
    if not searched:
        return Shown(lines)
    used = sum(map(len, lines)) + sum(len(each.text) for each in past)
    left = 0 if _asks_for_a_time(turn, named) else ROOM - used
    return Shown(lines, best_passages(turn.text, max(left, LEAST_ROOM), earlier=" ".join(earlier[:1])))


def _asks_for_a_time(turn: Turn, named: Subjects) -> bool:
    """One question that names a service and a day. Most passages would match it only by the service's name."""
    return bool(named.services) and turn.text.count("?") <= 1 and turn.mentions.names_a_day


def _subjects(turn: Turn, just_named: Subjects, earlier: list[str]) -> Subjects:
    """What they have just named, then what is open, what they named before, and their own visits and plans."""
    subjects = deepcopy(just_named)
    for request in requests_in(turn.open_question):
        subjects.services += [pk for fitting in sorted(request.procedures, key=len) for pk in fitting]
        subjects.professionals += filter(None, [None if request.any_professional else request.professional])
        subjects.plans += filter(None, [request.plan])
    has_a_service = bool(subjects.services)
    for named in map(Subjects.named_in, earlier):
        subjects.services += [] if has_a_service else named.services
        subjects.professionals += named.professionals
        subjects.plans += named.plans
    if not subjects.services:
        subjects.services += [visit.service_id for visit in turn.appointments if visit.is_active]
    subjects.plans += filter(None, (patient.health_plan_id for patient in turn.patients))
    return subjects
