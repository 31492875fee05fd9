"""The wording of each notice: ours, or the clinic's own with the same placeholders."""

import re

from django.db import transaction
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from common.errors import Refusal
from common.text import fold
from scheduling.models import MessageText, Notice
from tenants.scope import current_clinic, forget, read_once

# Discreet on purpose: others may read the phone, so no service is named, nor a professional unless that is the news.
STANDARD = {
    Notice.BOOKED: _("Hello, {name}! Your visit at {clinic} is booked for {when}."),
    Notice.MOVED: _("Hello, {name}! Your visit at {clinic} was moved to {when}."),
    Notice.REASSIGNED: _(
        "Hello, {name}! Your visit at {clinic} will now be with {professional}. The time is the same: {when}."
    ),
    Notice.CANCELLED: _("Hello, {name}. We are sorry: {clinic} had to cancel your visit of {when}."),
    Notice.CALLED_OFF: _("Hello, {name}. As you asked by phone, {clinic} has cancelled your visit of {when}."),
    Notice.FIRST_REMINDER: _("Hello, {name}! A reminder of your visit at {clinic} on {when}."),
    Notice.LAST_REMINDER: _("{name}, your visit at {clinic} is coming up: {when}. See you soon!"),
    Notice.DEPOSIT: _(
        "Hello, {name}! {clinic} is holding {when} for you. To book it, pay a deposit of {amount} by {deadline}."
    ),
    Notice.DEPOSIT_LAPSED: _("Hello, {name}. The deposit did not reach {clinic} in time, so we released {when}."),
    Notice.DISPLACED: _("Hello, {name}. We are sorry: {clinic} cannot keep your visit of {when}."),
    Notice.RUNNING_LATE: _("Hello, {name}. We are sorry: {clinic} is running about {minutes} minutes late today."),
    Notice.REBOOKING: _("Hello, {name}. We missed you at {clinic}. Would you like a new time?"),
    Notice.RECALL: _(
        "Hello, {name}! It has been {months} months since your visit at {clinic}. Would you like to book the next?"
    ),
    Notice.WAITLIST: _(
        "Hello, {name}! A time has opened at {clinic}: {when}, with {professional}. "
        "We are holding it for you for {minutes} minutes."
    ),
    Notice.TEXT_BACK: _("Hello! This is {clinic}. We could not finish your call. Would you like to book a visit here?"),
    Notice.FOLLOW_UP: _("Hello, {name}! Your visit at {clinic} is not booked yet. Would you like to go on?"),
    Notice.RATING: _("Hello, {name}! How was your visit at {clinic}? Please reply with a score from 0 to 10."),
}
ALWAYS = ["name", "clinic"]
OF_AN_APPOINTMENT = ["when", "professional", "address"]
# Placeholders that a clinic's own wording must keep, since the message is of no use without them.
ESSENTIAL = {"when", "amount", "deadline", "minutes"}
IN_PORTUGUESE = {
    "name": "nome",
    "clinic": "clinica",
    "when": "quando",
    "professional": "profissional",
    "address": "endereco",
    "amount": "valor",
    "deadline": "prazo",
    "minutes": "minutos",
    "months": "meses",
    "link": "link",
    "text": "texto",
    "options": "opcoes",
}
IN_ENGLISH = {portuguese: english for english, portuguese in IN_PORTUGUESE.items()}
PLACEHOLDER = re.compile(r"\{+([^{}]*)\}+")
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bDr\.)(?<!\bDra\.)(?= )|(?=\n)")


def fact_named(written: str) -> str:
    name = fold(written.strip())
    return IN_ENGLISH.get(name, name)


def _used_in(text: object) -> list[str]:
    return [fact_named(written) for written in PLACEHOLDER.findall(str(text))]


def placeholders(kind: Notice) -> list[str]:
    of_no_visit = {Notice.TEXT_BACK: [], Notice.FOLLOW_UP: ALWAYS, Notice.RATING: ALWAYS}
    always = of_no_visit.get(kind, [*ALWAYS, *OF_AN_APPOINTMENT])
    return list(dict.fromkeys([*always, *_used_in(STANDARD[kind])]))


def essential(kind: Notice) -> list[str]:
    return sorted(ESSENTIAL.intersection(_used_in(STANDARD[kind])))


def spelled(names: list[str]) -> str:
    """These placeholders as staff would type them in the active language."""
    return ", ".join(f"{{{IN_PORTUGUESE[name] if get_language() == 'pt-br' else name}}}" for name in names)


def editable_standard(kind: Notice) -> str:
    return PLACEHOLDER.sub(lambda match: spelled([match[1]]), str(STANDARD[kind]))


def render(kind: Notice, **facts: object) -> str:
    """The notice's text in the active language. A fact's value is never read as a placeholder."""
    own = read_once("_texts", lambda: {(row.kind, row.language): row.text for row in MessageText.objects.all()})
    text = own.get((kind, get_language() or "")) or str(STANDARD[kind])
    facts["clinic"] = current_clinic().name
    if facts.get("address") == "" and "address" in _used_in(text):
        text = _without_address(kind, text)
    return fill(text, facts)


def fill(text: str, facts: dict[str, object]) -> str:
    return PLACEHOLDER.sub(lambda match: str(facts[fact_named(match[1])]), text)


def _without_address(kind: Notice, text: str) -> str:
    """Leave out the sentences that give it. If the message cannot spare them, the standard text goes."""
    rest = "".join(part for part in SENTENCE_END.split(text) if "address" not in _used_in(part)).strip()
    return rest if rest and {*essential(kind)} <= {*_used_in(rest)} else str(STANDARD[kind])


@transaction.atomic
def save_text(kind: Notice, language: str, text: str) -> None:
    """An empty text brings back the standard one."""
    if text:
        _check(kind, text)
        MessageText.objects.update_or_create(kind=kind, language=language, defaults={"text": text})
    else:
        MessageText.objects.filter(kind=kind, language=language).delete()
    forget("_texts")


def check_placeholders(text: str, known: list[str]) -> None:
    for match in PLACEHOLDER.finditer(text):
        if fact_named(match[1]) not in known:
            problem = gettext("%(placeholder)s is not a placeholder of this message. Use: %(known)s.")
            raise Refusal(problem % {"placeholder": match[0], "known": spelled(known)})
    if re.search(r"[{}]", PLACEHOLDER.sub("", text)):
        raise Refusal(gettext("A brace has no partner. Placeholders are: %(known)s.") % {"known": spelled(known)})


def _check(kind: Notice, text: str) -> None:
    check_placeholders(text, placeholders(kind))
    if missing := [name for name in essential(kind) if name not in _used_in(text)]:
        raise Refusal(gettext("This message must have %(missing)s.") % {"missing": spelled(missing)})
