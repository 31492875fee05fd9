"""An edit of a message that was already acted on. It changes nothing by itself, so staff must hear of it."""

from difflib import get_close_matches

from django.db.models import Q
from django.utils import translation
from django.utils.text import format_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from channels_app.conversations.silence import why_silent
from channels_app.models import Chat, Message, Origin
from channels_app.outbound.outbox import queue_message
from channels_app.safety.normalise import clauses
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

ASKS_FOR_A_DECISION = Q(details__has_key="asks") | Q(details__has_key="takes_a_reaction")
# How alike two spellings of one word are. "sexta" and "sesta" pass, and "marcar" and "desmarcar" must not.
SAME_WORD = 0.8


def note_edit(chat: Chat, message: Message, before: str, after: str | None) -> None:
    """`after` is None when the provider cannot read the new text."""
    is_unread = message.awaits_turn and not chat.lease_token
    if is_unread or message.is_private or chat.contact.is_group:
        return
    if (after and _says_the_same(before, after)) or not _bore_on_a_visit(chat, message):
        return
    change = format_lazy(
        "“{}” → {}", before[:900], f"“{after[:900]}”" if after else _("The new text could not be read.")
    )
    ask_for_attention(AttentionKind.EDITED, chat, change)
    if not message.awaits_turn and why_silent(chat) is None:
        with translation.override(chat.contact.spoken_language):
            text = gettext(
                "I saw that you edited your message. An edit changes nothing in the calendar, so I have asked our "
                "team to check. You can also write here what you would like to do."
            )
        queue_message(chat, text, origin=Origin.AUTOMATIC)


def _bore_on_a_visit(chat: Chat, message: Message) -> bool:
    """Whether it answered a notice or a read-back, or a change was confirmed after it."""
    ours = chat.messages.exclude(origin=Origin.CONTACT)
    asked = message.target or ours.filter(pk__lt=message.pk).order_by("pk").last()
    was_asked = ASKS_FOR_A_DECISION & Q(pk=asked.pk if asked else 0)
    return ours.filter(was_asked | Q(pk__gt=message.pk, is_confirmation=True)).exists()


def _says_the_same(before: str, after: str) -> bool:
    """Whether only spelling and punctuation were mended."""
    old, new = (" ".join(clauses(text)).split() for text in (before, after))
    if not (old and new):  # emoji alone
        return before.strip() == after.strip()
    return len(old) == len(new) and all(map(_is_a_slip, old, new))


def _is_a_slip(old: str, new: str) -> bool:
    if old == new:
        return True
    is_close = abs(len(old) - len(new)) <= 1 and get_close_matches(old, [new], cutoff=SAME_WORD)
    return (old + new).isalpha() and min(len(old), len(new)) > 3 and bool(is_close or sorted(old) == sorted(new))
