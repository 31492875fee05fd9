"""Ending a routine handoff once staff have answered and the chat has gone quiet."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from channels_app.models import Chat, Kind, Message, Origin, Silence
from common.logs import note
from common.text import words_in
from tenants.attention import open_items, resolve
from tenants.models import AttentionItem, AttentionKind
from tenants.scope import current_clinic

DANGER = [AttentionKind.CRISIS, AttentionKind.EMERGENCY]
UNANSWERED = [AttentionKind.HANDOFF, AttentionKind.WAITING]
# A reminder or another automatic message is nobody's turn in the conversation.
SPEAKERS = [Origin.CONTACT, Origin.HUMAN, Origin.API]
FAREWELL = (
    r"(?:nao |no )?(?:muito |mto )?(?:o?brigad[oa]+|obg|grat[oa]|agradeco|valeu|vlw|thanks|thank you|thx)"
    r"(?: (?:mesmo|viu|querid[oa]|(?:pela|por) (?:ajuda|atencao|tudo)|a lot|so much|very much|for (?:your|the) help))*"
    r"|(?:nao )?(?:e |era )?so isso|that s all|tchau|bye|ate (?:mais|logo|la|breve)|abracos?|bjs?|beijos?"
    r"|(?:muchas |mil )?gracias(?: por (?:todo|su ayuda))?|muy amable|eso es todo|adios|chao|hasta luego|saludos"
)
# After a question from staff these may be a yes, which they still have to act on.
ASSENT = (
    r"ok|okay|ta bom|ta|tudo bem|certo|beleza|blz|combinado|perfeito|otimo|entendi|great|perfect|got it|al+ ?right"
    r"|vale|listo|perfecto|esta bien|de acuerdo|entendido"
)
SIGNS_OFF = re.compile(rf"(?:(?:{FAREWELL}) )++")
SIGNS_OFF_OR_ASSENTS = re.compile(rf"(?:(?:{FAREWELL}|{ASSENT}) )++")
FRIENDLY_EMOJI = re.compile(r"[👍🙏😊🙂🥰😘❤💕👌🤗🏻-🏿\ufe0f\s]+")


def is_in_danger(chat: Chat) -> bool:
    return open_items(chat).filter(kind__in=DANGER).exists()


def hours_to_end(chat: Chat, silence: Silence) -> int | None:
    """How many quiet hours end this silence once staff have answered, or None if only a person ends it."""
    return current_clinic().end_handoff_after_hours if silence.is_routine and not is_in_danger(chat) else None


def ends_at(chat: Chat, handoff: Silence) -> datetime | None:
    """When the handoff ends if nobody writes again. Messages that no turn has read yet are left out."""
    hours = hours_to_end(chat, handoff) if handoff.is_answered else None
    if hours is None:
        return None
    said = chat.messages.filter(origin__in=SPEAKERS, awaits_turn=False, is_private=False).exclude(kind=Kind.REACTION)
    last = said.order_by("pk").last()
    if last is None or (_unanswered(chat).exists() and not patient_signed_off(said)):
        return None
    return last.created_at + timedelta(hours=hours)


def end_if_quiet(chat: Chat, handoff: Silence) -> bool:
    """End the handoff of a locked chat, if its time came before any message that now waits for a turn."""
    end, unread = ends_at(chat, handoff), chat.messages.filter(awaits_turn=True).order_by("pk").first()
    if end is None or end > (unread.created_at if unread else timezone.now()):
        return False
    handoff.delete()
    resolve(_unanswered(chat))
    chat.update(resumed_at=timezone.now(), assignee=None)
    note("handoff.ended", chat=chat.pk)
    return True


def _unanswered(chat: Chat) -> QuerySet[AttentionItem]:
    return open_items(chat).filter(kind__in=UNANSWERED)


def patient_signed_off(said: QuerySet[Message]) -> bool:
    """Whether all that they wrote since the last message from staff is thanks or goodbye."""
    staffs = said.filter(origin=Origin.HUMAN).order_by("pk").last() or said.filter(origin=Origin.API).last()
    if staffs is None:
        return False
    # By the time of writing, since a message from the clinic's phone may reach us after the patient's answer to it.
    since: Sequence[Message] = list(said.filter(origin=Origin.CONTACT, written_at__gte=staffs.written_at))
    return all(_signs_off(message, was_asked="?" in staffs.text) for message in since)


def _signs_off(message: Message, *, was_asked: bool) -> bool:
    if message.deleted_at:
        return True
    if message.kind == Kind.STICKER or (message.is_in_words and FRIENDLY_EMOJI.fullmatch(message.text)):
        return not was_asked
    pattern = SIGNS_OFF if was_asked else SIGNS_OFF_OR_ASSENTS
    words = "".join(f"{word} " for word in words_in(message.text))
    return message.is_in_words and "?" not in message.text and bool(pattern.fullmatch(words))
