"""Asking for a birth date where an age limit makes it matter, and saying when the limit rules the patient out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from django.utils.translation import gettext as _

from agents.dialogue.requests import Option, Reply, Request, ask
from agents.models import Question
from common.errors import Refusal
from scheduling.availability import rules
from scheduling.availability.need import Need
from scheduling.patients.collecting import birth_date_detail, clean_detail, details_in


def about_ages(request: Request, needs: Sequence[Need]) -> Reply | None:
    """The question or the refusal that must come before any time is offered."""
    for need in needs:
        assert need.patient is not None
        is_a_companion = need.patient is not needs[0].patient
        if rules.age_decides(need):
            return _ask(request.but(born_of=need.patient.name if is_a_companion else ""), need)
        if objection := rules.age_objection(need):
            return _refuse(request, need, objection, is_a_companion=is_a_companion)
    return None


def _ask(request: Request, need: Need) -> Reply:
    assert need.patient is not None
    if need.patient.name:
        question = _("What is the birth date of %(name)s?") % {"name": need.patient.first_name}
    else:
        question = _("What is the patient's birth date?")
    why = _("I ask because %(service)s depends on the age.") % {"service": need.service}
    return ask(Question.Kind.BIRTH_DATE, f"{question} {why}", request, [])


def _refuse(request: Request, need: Need, objection: str, *, is_a_companion: bool) -> Reply:
    """A date that was refused is not kept: it may be a slip, or the visit may be for someone else."""
    anyone = replace(need, professional=None)
    colleagues = [
        person
        for person in (rules.candidates(anyone) if need.professional else ())
        if not rules.age_objection(replace(need, professional=person))
    ]
    options: list[Option] = [
        (person.name, request.but(professional=person.pk, any_professional=False)) for person in colleagues
    ]
    if is_a_companion:
        again = request.but(companions=(), companions_born=())
        options.append((_("Book only for the first patient"), again))
    else:
        again = request.but(birth_date=None)
        options.append((_("It is for someone else"), request.for_another_person()))
        if request.birth_date and need.patient and need.patient.birth_date == request.birth_date:
            options.append((_("Correct the birth date"), again))
        others = [each for each in request.procedures if each != (need.service.pk,)]
        rest = request.without_time().for_procedures(*others or [()]).but(professional=None)
        options.append((_("Book the others") if others else _("Book something else"), rest))
    return ask(Question.Kind.CHOICE, objection, again, [*options, (_("Talk to a person"), Request(goal="staff"))])


def with_birth_date(request: Request, answer: str) -> Request | None:
    """None if the answer holds no date on which anyone living was born."""
    detail = birth_date_detail()
    try:
        born = date.fromisoformat(clean_detail(detail, details_in(answer, [detail]).get(detail.key, "")))
    except Refusal:
        return None
    if request.born_of:
        return request.but(companions_born=(*request.companions_born, (request.born_of, born)), born_of="")
    return request.but(birth_date=born)
