"""What a caller needs, and the clinic's own questions about it."""

from itertools import takewhile

from django.utils.text import slugify

from agents.reader.phrases import words
from agents.voice.models import PhoneCall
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


def answers_for(call: PhoneCall, service: Service) -> tuple[str, ...]:
    given = call.intake.get("answers", {})
    return tuple(takewhile(bool, (given.get(question_key(question), "") for question in service.intake_questions)))


def suggest_service(need: str) -> Service | None:
    """The service whose name shares most words with the need, or the clinic's only service."""

    def stems(text: str) -> set[str]:
        return {word[:STEM] for word in words(text).split() if len(word) > 2}

    services = list(bookable_services())
    scores = [(len(stems(service.name) & stems(need)), -len(stems(service.name))) for service in services]
    best = [service for service, score in zip(services, scores, strict=True) if score == max(scores) and score[0]]
    return best[0] if len(best) == 1 else services[0] if len(services) == 1 else None
