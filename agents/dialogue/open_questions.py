"""How the open question is brought back after something else was said, without repeating it in full."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.text import get_text_list
from django.utils.translation import gettext as _

from agents.dialogue.consent import Doubt
from agents.dialogue.request_list import changes_in, requests_in
from agents.dialogue.requests import Reply, Request
from agents.models import Question
from scheduling.models import Appointment, Service
from scheduling.wording import spoken_time


def described(requests: Sequence[Request]) -> str:
    return get_text_list([request.summary or _in_outline(request) for request in requests], _("and"))


def _in_outline(request: Request) -> str:
    if appointment := Appointment.objects.filter(pk=request.appointment or 0).select_related("service").first():
        what = f"{appointment.service} ({spoken_time(appointment.starts_at)})"
    else:
        known = Service.objects.filter(pk__in=[each[0] for each in request.procedures if len(each) == 1])
        what = " + ".join(map(str, known)) or _("a visit")
    if request.starts_at:
        what += f"{' →' if appointment else ','} {spoken_time(request.starts_at)}"
    wordings = {"book": _("book %(what)s"), "move": _("move %(what)s"), "cancel": _("cancel %(what)s")}
    return wordings.get(request.goal, _("join the waitlist for %(what)s")) % {"what": what}


def among_others(asking: Reply, ready: list[Reply], later: list[Request]) -> Reply:
    """A question about one request, which shows that the others are not forgotten."""
    kept = [reply.request for reply in ready if reply.request]
    notes = [
        _("Noted, to confirm at the end: %(changes)s.") % {"changes": described(kept)} if kept else "",
        _("One thing at a time: afterwards, we will %(changes)s.") % {"changes": described(later)} if later else "",
    ]
    if kept and asking.request and asking.asks != Question.Kind.OFFER:
        notes.append(_("Now, to %(changes)s:") % {"changes": described([asking.request])})
    return replace(asking.after(" ".join(filter(None, notes))), others=[*kept, *later])


def still_open(question: Question) -> Reply:
    """For when the model has asked something of its own, which a yes would be answering."""
    return Reply(_("Still to be done: %(changes)s.") % {"changes": described(requests_in(question))})


def set_aside(requests: Sequence[Request]) -> list[Reply]:
    """Word of requests that leave the list although the patient did not drop them."""
    return [Reply(_("I have set aside: %(changes)s.") % {"changes": described(requests)})] if requests else []


def come_back_to(question: Question) -> Reply:
    if question.kind == Question.Kind.READ_BACK:
        return _again(question, _("It still needs your yes. Shall I %(changes)s?") % {"changes": _changes(question)})
    asked = {"changes": described(requests_in(question)[:1])}
    return _again(question, _("To %(changes)s, just tell me which time suits you.") % asked)


def ask_again(question: Question, doubt: str) -> Reply:
    """The model heard a yes, and code cannot take it for one."""
    if question.kind != Question.Kind.READ_BACK:
        return come_back_to(question)
    why = {
        Doubt.OTHER_TIME: _("You mentioned another day or time, so I have changed nothing yet."),
        Doubt.OTHER_PERSON: _("You mentioned someone else, so I have changed nothing yet."),
    }.get(Doubt(doubt), _("I want to be sure, so I have changed nothing yet."))
    return _again(question, f"{why} " + _("Shall I %(changes)s?") % {"changes": _changes(question)})


def _changes(question: Question) -> str:
    return described(changes_in(question))


def _again(question: Question, text: str) -> Reply:
    """The same question on a new message, so that a plain yes or a number still answers it."""
    request, *others = requests_in(question)
    options = [Request.model_validate(option) for option in question.options]
    labels = [_("Yes"), _("No")] if question.kind == Question.Kind.READ_BACK else []
    return Reply(text, Question.Kind(question.kind), request, options, labels, others=others)
