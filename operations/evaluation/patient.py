"""A patient who knows what they want, and answers whatever is on the table.

They take an offered time that suits them, and say yes only to a right read-back. They never leaf through other days,
which would let a model pass without understanding them. To anything else they say in full what they want.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from agents.dialogue.requests import Request
from agents.models import Question
from operations.evaluation.calendar import booked
from operations.evaluation.phone import Asked
from operations.evaluation.script import Step
from scheduling import models

# How often the patient repeats a request before giving up.
PATIENCE = 3
NO = {"pt-br": "não, ", "en": "no, "}


@dataclass(frozen=True)
class Line:
    text: str
    # The read-back that it says yes to.
    agrees_to: Request | None = None


class Patient:
    """The scripted patient during one step of a conversation."""

    def __init__(self, step: Step, language: str) -> None:
        self.step, self.no = step, NO[language]
        self.visit = step.book or step.wait
        self.repeats = 0
        # Each scripted wording is used once. Asked a second time, the patient answers plainly.
        self.used: set[str] = set()

    def answer(self, asked: Asked | None) -> Line | None:
        """The patient's next line, or None if they give up."""
        if asked and (line := self._answer(asked)):
            return line
        if not self.step.again or self.repeats == PATIENCE:
            return None
        self.repeats += 1
        return Line((self.no if asked and asked.kind == Question.Kind.READ_BACK else "") + self.step.again)

    def was_shown(self, asked: Asked | None) -> bool:
        """Whether the offer or the read-back that ends this step is on the table."""
        if asked is None or asked.kind != self.step.until:
            return False
        return self._is_right(asked.request) if asked.kind == Question.Kind.READ_BACK else bool(self._time_in(asked))

    def _answer(self, asked: Asked) -> Line | None:
        match asked.kind:
            case Question.Kind.READ_BACK if self._is_right(asked.request):
                return Line(self._once(self.step.yes) or "1", agrees_to=asked.request)
            case Question.Kind.OFFER if number := self._time_in(asked):
                return Line(self._once(self.step.picks) or str(number))
            case Question.Kind.CHOICE | Question.Kind.REMINDER if number := self._choice_in(asked):
                return Line(str(number))
            case Question.Kind.NAME if name := next(iter(self._not_booked()), None):
                return Line(name)
            case Question.Kind.INTAKE if self.step.intake:
                return Line(self.step.intake)
        return None

    def _once(self, words: str) -> str:
        fresh = "" if words in self.used else words
        self.used.add(words)
        return fresh

    def _time_in(self, asked: Asked) -> int | None:
        numbered = enumerate(asked.options, 1)
        return next((number for number, time in numbered if time.starts_at and self._suits(time)), None)

    def _choice_in(self, asked: Asked) -> int | None:
        """Each option is judged by what it adds: a question may come before something else is put right."""
        for number, option in enumerate(asked.options, 1):
            added = {fact: value for fact, value in option if value != getattr(asked.request, fact)}
            if self._suits(Request(**{**added, "goal": option.goal})):
                return number
        return None

    def _is_right(self, request: Request) -> bool:
        if self.visit:
            is_whole = request.weekly == self.visit.weekly and bool(request.plan and not request.private) == bool(
                self.visit.plan
            )
        else:
            is_whole = request.whole_series == (len(self.step.cancel) > 1)
        return is_whole and self._suits(request)

    def _suits(self, request: Request) -> bool:
        """Whether nothing that the wish has settled goes against what they want."""
        step = self.step
        goals = {"book": step.book, "wait": step.wait, "move": step.move, "cancel": step.cancel}
        if not goals.get(request.goal):
            return False
        if self.visit:
            return self._suits_new_appointment(request)
        if request.appointment not in (None, booked()[step.move.visit if step.move else step.cancel[0]].pk):
            return False
        return step.move is None or (
            (request.starts_at is None or step.move.to.includes(request.starts_at))
            and _may_be(models.Professional, request.professional, step.move.professional or "")
        )

    def _suits_new_appointment(self, request: Request) -> bool:
        appointment, party = self.visit, self._not_booked()
        assert appointment is not None
        named = [_name_of(who) for who in (request.patient_name or request.patient, *request.companions) if who]
        strangers = set(party) - set(models.Patient.objects.values_list("name", flat=True))
        return (
            _may_be(models.Service, request.service, appointment.service)
            and _may_be(models.Professional, request.professional, appointment.professional or "")
            and (
                not appointment.plan if request.private else _may_be(models.HealthPlan, request.plan, appointment.plan)
            )
            and set(named) <= set(party)
            and not (request.for_someone_else and not named and not strangers)
            and all(map(appointment.when.includes, self._starts(request)))
        )

    def _starts(self, request: Request) -> list[datetime]:
        if request.starts_at is None:
            return []
        length = timedelta(minutes=models.Service.objects.get(pk=request.service or 0).duration_minutes)
        return [request.starts_at + length * place for place in range(1 + len(request.companions))]

    def _not_booked(self) -> list[str]:
        """Two who want to come together may also be booked one at a time."""
        appointment = self.visit
        if appointment is None:
            return []
        if not self.step.companion:
            return [appointment.patient]
        done = {each.patient.name for each in booked() if each.is_active and appointment.when.includes(each.starts_at)}
        return [name for name in (appointment.patient, self.step.companion) if name not in done]


def _may_be(model: Any, pk: int | None, name: str | None) -> bool:
    """Whether the row with this `pk`, if one is chosen, has this name. "" matches any row, and None matches none."""
    return pk is None or name == "" or model.objects.get(pk=pk).name == name


def _name_of(who: int | str) -> str:
    return who if isinstance(who, str) else models.Patient.objects.get(pk=who).name
