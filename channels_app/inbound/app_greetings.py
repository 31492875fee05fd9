"""Telling the Business app's own greeting and away message from a person's reply. No provider marks them.

In doubt it is a person: the assistant must not talk over one.
"""

from dataclasses import replace
from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from channels_app.models import Chat, Kind, Message, Origin
from channels_app.providers.events import Written
from channels_app.safety.auto_replies import is_auto_reply
from channels_app.safety.normalise import any_of, clauses
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

# How soon after the contact's message the app answers, by WhatsApp's clock.
AT_ONCE = timedelta(seconds=5)
# The same from a phone that was asleep. Only words that are stock, or known already, count this late.
SOON = timedelta(seconds=15)
FROM_A_SLOW_PHONE = timedelta(minutes=2)
# After this long with nothing said, nobody has the chat open on their screen.
LULL = timedelta(hours=1)
# Lengths that are hard, and impossible, to write at once.
A_SENTENCE, A_PARAGRAPH = 30, 80
# As in "Bom dia!", which the desk types to anyone.
WORDS_TYPED_AT_ONCE = 2
# A greeting goes to every new patient, so a number's latest chats are enough to know it by.
CHATS_SEARCHED = 200
STOCK_WORDS = any_of(
    r"(?:seja )?bem ?vind[oa]s?|(?:obrigad[oa]|agradecemos) (?:por|pel[oa]) (?:\w+ ){0,2}(?:contato|mensagem)",
    r"nosso horario de (?:atendimento|funcionamento)|(?:retorn|respond|atend)eremos|estamos (?:ausentes|fechados)",
    r"welcome to|thanks? (?:you )?for (?:your message|contacting|reaching out|getting in touch)",
    r"our (?:office|business|opening) hours|we will (?:get back to you|reply|respond)",
    r"bienvenid[oa]s?|gracias por [ts]u mensaje|nuestro horario de atencion|(?:responde|atende)remos",
)
INTRODUCES_A_PERSON = any_of(
    r"aqui (?:e|quem fala)|sou [ao]|me chamo|meu nome e|my name is|this is (?!an? )\w+|soy|me llamo|[tl]e habla"
)
HELLO = any_of(
    r"oi+e?|ola|opa|bom dia|boa (?:tarde|noite)|tudo (?:bem|bom)|como vai",
    r"hi|hello|hey|good (?:morning|afternoon|evening)|how are you",
    r"hola|buen dia|buen[oa]s(?: dias| tardes| noches)?|que tal|como estas?",
)
IN_DOUBT = _(
    "The clinic's phone answered within seconds, so the assistant stepped back. If that was WhatsApp's automatic "
    "greeting, nobody has answered the patient: do so, and give the chat back. "
    "A greeting is recognised once it repeats."
)


def judged(chat: Chat, event: Written) -> Written:
    """The event, as an automatic message if the app wrote it. A prompt reply is marked, so that a repeat is noticed."""
    content = event.content
    if event.origin != Origin.HUMAN or content.kind != Kind.TEXT or content.refers_to or chat.contact.is_group:
        return event
    is_prompt = _follows_contact(chat, event, AT_ONCE) and _opens_conversation(chat, event)
    if _is_known(chat, event) or _reads_as_automatic(chat, event, is_prompt) or (is_prompt and _recurs(chat, event)):
        return replace(event, origin=Origin.AUTOMATIC, content=content.with_facts(by_the_app=True))
    return replace(event, content=content.with_facts(is_prompt=is_prompt))


def report_doubt(chat: Chat, message: Message) -> None:
    """After a takeover that may have been a greeting seen for the first time: nobody may be there to answer."""
    if "is_prompt" in message.details and not _returns_a_hello(chat, message):
        ask_for_attention(AttentionKind.WAITING, chat, IN_DOUBT)


def _returns_a_hello(chat: Chat, reply: Message) -> bool:
    """Then nothing is owed, whoever wrote it: the contact has asked nothing, and their next words reach staff."""
    opening = chat.messages.filter(origin=Origin.CONTACT, written_at__gte=reply.written_at - SOON)
    return len(reply.text.split()) <= WORDS_TYPED_AT_ONCE and all(map(_only_greets, opening))


def _only_greets(message: Message) -> bool:
    return message.kind == Kind.TEXT and not HELLO.sub("", " ".join(clauses(message.text))).strip()


def _is_known(chat: Chat, event: Written) -> bool:
    # The app also greets after the clinic's own first message, and its webhook can overtake the contact's.
    is_timely = not chat.message_count or _around(chat, event, FROM_A_SLOW_PHONE).exclude(origin=Origin.HUMAN).exists()
    return is_timely and _same_words(chat, event).filter(details__has_key="by_the_app").exists()


def _reads_as_automatic(chat: Chat, event: Written, is_prompt: bool) -> bool:
    text = event.content.text
    if _introduces_a_person(text):
        return False
    if is_auto_reply(text):
        return _follows_contact(chat, event, SOON)
    if any(map(STOCK_WORDS.search, clauses(text))):
        return _follows_contact(chat, event, SOON) and _opens_conversation(chat, event)
    return is_prompt and len(text) >= A_PARAGRAPH


def _recurs(chat: Chat, event: Written) -> bool:
    text = event.content.text
    if len(text) < A_SENTENCE and _introduces_a_person(text):
        return False
    needed = 1 if len(text) >= A_SENTENCE else 2
    missing = needed - _same_words(chat, event).filter(details__has_key="is_prompt")[:needed].count()
    return not missing or _prompt_in_history(chat, text)[:missing].count() == missing


def _prompt_in_history(chat: Chat, text: str) -> QuerySet[Message]:
    """Where these words at once answered the opening of a conversation, before we were connected."""
    at, same_chat = OuterRef("written_at"), Message.objects.filter(chat=OuterRef("chat"))
    opening = same_chat.filter(details__from_contact=True, written_at__range=(at - AT_ONCE, at))
    under_way = same_chat.filter(written_at__range=(at - LULL, at - SOON))
    synced = Chat.objects.filter(instance=chat.instance_id, has_synced_history=True)
    ours = Message.objects.filter(chat__in=synced, origin=Origin.HISTORY, text=text, details__from_contact=False)
    return ours.filter(Exists(opening), ~Exists(under_way))


def _introduces_a_person(text: str) -> bool:
    return any(map(INTRODUCES_A_PERSON.search, clauses(text)))


def _follows_contact(chat: Chat, event: Written, within: timedelta) -> bool:
    return _around(chat, event, within).filter(origin=Origin.CONTACT).exists()


def _opens_conversation(chat: Chat, event: Written) -> bool:
    before = chat.messages.filter(written_at__range=(event.at - LULL, event.at))
    earlier = before.filter(origin=Origin.CONTACT, written_at__lt=event.at - SOON)
    return not (earlier.exists() or before.filter(origin=Origin.HUMAN).exists())


def _around(chat: Chat, event: Written, before: timedelta) -> QuerySet[Message]:
    return chat.messages.filter(written_at__range=(event.at - before, event.at + timedelta(seconds=1)))


def _same_words(chat: Chat, event: Written) -> QuerySet[Message]:
    recent = Chat.objects.filter(instance=chat.instance_id, last_message_at__isnull=False)
    return Message.objects.filter(
        chat__in=recent.order_by("-last_message_at")[:CHATS_SEARCHED], text=event.content.text
    )
