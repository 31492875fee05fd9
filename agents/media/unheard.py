"""Voice notes with no transcript: the patient is asked to type, and staff are told why."""

from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy
from django.utils.translation import gettext_lazy as _

from agents.dialogue.requests import Request
from agents.engine.outcomes import SendReply
from agents.models import Question
from agents.reader.scene import TRAIN_OF_THOUGHT
from channels_app.models import Kind, Message

PLEASE_TYPE = _("I could not listen to your voice note. Could you type what you need?")


def is_unheard(message: Message) -> bool:
    return message.kind == Kind.AUDIO and not message.is_in_words


def why_unheard(message: Message) -> str | Promise:
    media = getattr(message, "media", None)
    if media is None or not (media.file or media.locator):
        return gettext_lazy("It can be played only on the clinic's phone.")
    return media.problem or gettext_lazy("The transcription took too long.")


def ask_to_type(question: Question | None) -> SendReply:
    """A side question is asked again, since an answer counts only for our last message. An open one is recalled."""
    again = _repeating(question) if question and not question.is_open else None
    return SendReply(str(PLEASE_TYPE), [again] if again else [], asks_again=True)


def _repeating(question: Question) -> Request | None:
    request = Request.model_validate(question.request)
    if question.kind == Question.Kind.REMINDER:
        return Request(goal="hesitate", visits=request.visits)
    if question.kind == Question.Kind.WAITLIST:
        return request.but(goal="show_offer")
    is_recent = timezone.now() - question.message.created_at <= TRAIN_OF_THOUGHT
    return request if is_recent and question.kind != Question.Kind.INVITATION else None
