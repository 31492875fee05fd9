"""Keeping the questions that found no answer, for staff to fill the gaps in what the assistant knows."""

from agents.knowledge.models import UnansweredQuestion
from agents.voice.models import PhoneCall
from channels_app.models import Chat, Origin

LONGEST = 500


def note_in_chat(chat: Chat, summary: str) -> None:
    """With no summary, the question is the patient's last message."""
    if chat.contact.is_group:  # it may mix several people's words, which erasing one of them would leave behind
        return
    message = chat.messages.filter(origin=Origin.CONTACT, is_private=False).order_by("-pk").first()
    if message and (text := _shortened(summary or message.text)):
        UnansweredQuestion.objects.get_or_create(message=message, defaults={"chat": chat, "text": text})


def note_in_call(call: PhoneCall, question: str) -> None:
    UnansweredQuestion.objects.get_or_create(chat=call.chat, call=call, text=_shortened(question))


def dismiss(question: UnansweredQuestion) -> None:
    question.delete()


def _shortened(text: str) -> str:
    return " ".join(text.split())[:LONGEST]
