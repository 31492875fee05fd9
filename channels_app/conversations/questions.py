"""Answering a question that the assistant left for staff, without taking the chat from it."""

import re

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.conversations.chats import lock_chat, mark_read
from channels_app.models import Chat, Message, Origin, Template
from channels_app.outbound.approved_templates import is_shut_out
from channels_app.outbound.outbox import SendingSuspended, draft, queue_message
from channels_app.outbound.send_rules import may_write_first
from common.errors import Conflict, Refusal
from common.text import words_in
from tenants.attention import resolve
from tenants.clinics.records import learn_faq
from tenants.models import AttentionItem, AttentionKind, User

LONGEST_ANSWER = 4096
NAME_PARTICLES = {"das", "dos", "del", "van", "von", "the", "por"}
# A phone, a document's number, a date or an e-mail address.
IDENTIFIER = re.compile(r"\d[\d ./-]{4,}\d|\S@\S")


@transaction.atomic
def answer_question(
    item: AttentionItem, text: str, *, seen: str, by: User | None = None, faq: tuple[str, str] | None = None
) -> None:
    """Send `text` as a person's message and close the task. Repeating the call changes nothing.

    `seen` is the task's detail as the person read it, and `faq` a question and answer to save for everyone.
    """
    if item.kind != AttentionKind.QUESTION:
        raise Refusal(_("Only a question can be answered from here."))
    chat = lock_chat(item.subject_id)
    items = AttentionItem.objects.filter(pk=item.pk)
    current = items.first()
    if chat is None or current is None:
        raise Conflict(_("This conversation no longer exists."))
    if current.resolved_at:
        if _was_sent(chat, current, text, by):
            return
        closed = _("%(user)s has already dealt with this question, so your answer was not sent.")
        raise Conflict(closed % {"user": current.resolved_by or _("Someone")})
    if seen.split() != current.detail.split():
        raise Conflict(_("The patient has asked something more. Read it, then send your answer again."))
    if refusal := why_unreachable(chat):
        raise refusal
    if faq:
        _check_impersonal(chat, *faq)
        learn_faq(*faq)
    mark_read(chat)
    queue_message(chat, text, origin=Origin.HUMAN, author=by)
    chat.update(question_answered_at=timezone.now())
    resolve(items, by=by)


def _was_sent(chat: Chat, item: AttentionItem, text: str, by: User | None) -> bool:
    sent = Message.objects.filter(chat=chat, origin=Origin.HUMAN, author=by, created_at__gte=item.created_at)
    return sent.filter(text=draft(chat, text, origin=Origin.HUMAN)[-1].text).exists()


def why_unreachable(chat: Chat) -> Refusal | None:
    """Why an answer cannot be written in this chat now."""
    if not chat.instance.traits.sends_messages:
        return Refusal(_("This was asked in a phone call, which cannot be written to. Call back, then resolve it."))
    if chat.instance.is_suspended():
        return SendingSuspended()
    if not may_write_first(chat):
        return Refusal(_("This contact opted out, and can only be answered after writing again."))
    if is_shut_out(chat, Template.OTHER):
        return Refusal(
            _(
                "WhatsApp does not let this number write to someone who has not written in the last 24 hours, "
                "and it has no template for that. Call them, or answer when they write again."
            )
        )
    return None


def suggested_faq(chat: Chat, asked: str) -> str:
    """The question, unless there are several or it says who asked."""
    is_personal = _names_in(chat, asked) or IDENTIFIER.search(asked)
    return "" if is_personal or "\n" in asked or len(asked) > 200 else asked


def _check_impersonal(chat: Chat, question: str, answer: str) -> None:
    for field, text in [("faq_question", question), ("faq_answer", answer)]:
        if names := _names_in(chat, text):
            problem = _("Any patient may be shown this. Write it without “%(name)s”.")
            raise Refusal(problem % {"name": min(names).title()}, field=field)


def _names_in(chat: Chat, text: str) -> set[str]:
    """The words of `text` that are part of the name of someone on this phone."""
    names = [chat.contact.name, *chat.contact.patients.values_list("name", flat=True)]
    return {word for word in words_in(" ".join(names)) if len(word) > 2} & set(words_in(text)) - NAME_PARTICLES
