"""What a caller needs, and the clinic's own questions about it."""

from itertools import takewhile

from django.utils.text import slugify

from agents.dialogue.changes import record
from agents.dialogue.changes.booking import intake_questions
from agents.dialogue.requests import Request
from agents.reader.names import directory
from agents.reader.phrases import words
from agents.voice.models import PhoneCall
from common.text import words_in
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_services
from scheduling.models import Service

STEM = 5


def question_key(question: str) -> str:
    """The argument name for an intake question.

    It follows the wording, so editing the list mid-call mixes nothing up.
    """
    return "answer_" + slugify(question).replace("-", "_")[:50]


def questions() -> dict[str, str]:
    return {
        question_key(question): question for service in bookable_services() for question in service.intake_questions
    }


def answers_for(call: PhoneCall, services: list[Service]) -> tuple[str, ...]:
    given, asked = call.intake.get("answers", {}), intake_questions(map(Need, services))
    return tuple(takewhile(bool, (given.get(question_key(question), "") for question in asked)))


def with_details(call: PhoneCall, request: Request, words: str) -> Request:
    """Each tool call brings a request of its own, so what was asked and given for the record is kept on the call."""
    earlier = Request.model_validate(call.intake.get("record") or request.stored())
    is_the_same = earlier.person == request.person
    kept = {"details": earlier.details, "details_asked": earlier.details_asked} if is_the_same else {}
    return record.answering(request.but(**kept), words)


def keep_details(call: PhoneCall, request: Request) -> None:
    if request.details_asked or request.details:
        kept = request.model_dump(mode="json", include={"goal", "patient", "patient_name", "details", "details_asked"})
        call.update(intake={**call.intake, "record": kept})


def suggest_service(need: str) -> Service | None:
    """The service whose name shares most words with the need, or the clinic's only service."""

    def stems(text: str) -> set[str]:
        return {word[:STEM] for word in words(text).split() if len(word) > 2}

    services = list(bookable_services())
    if meant := directory.services_named(directory.terms_in(" ".join(words_in(need)))):
        return next(each for each in services if each.pk in meant) if len(meant) == 1 else None
    scores = [(len(stems(service.name) & stems(need)), -len(stems(service.name))) for service in services]
    best = [service for service, score in zip(services, scores, strict=True) if score == max(scores) and score[0]]
    return best[0] if len(best) == 1 else services[0] if len(services) == 1 else None
