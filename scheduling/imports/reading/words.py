"""What a file's words for a status, a professional or a service stand for here."""

import re
from collections.abc import Sequence
from typing import TypeVar

from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold, given_name_first
from scheduling.imports.choices import STATUSES, Choices, Kind, Question
from scheduling.imports.reading.cells import refuse
from scheduling.imports.reading.columns import spelling_of
from scheduling.models import Appointment, Professional, Service

Status = Appointment.Status
Named = TypeVar("Named", Professional, Service)
STATUS_WORDS = {
    Status.BOOKED: r"agendad[oa]|marcad[oa]|pendente|a confirmar|nao confirmad[oa]|aguardando confirmacao"
    r"|booked|scheduled|pending|unconfirmed|not confirmed|none|reminder done",
    Status.CONFIRMED: r"confirmad[oa]|(?:(?:sms|email|avm) )?confirmed",
    Status.COMPLETED: r"(atendid|realizad|concluid|finalizad)[oa]|compareceu|completed?|done|attended|seen|checked out"
    r"|coding done|fulfilled",
    Status.NO_SHOW: r"falt(a|ou)|nao compareceu|ausente|no.?show|missed",
    Status.CANCELLED: r"((cancelad|desmarcad)[oa]|cancelou|desmarcou|cancell?ed)( (pel[oa]|por|by|<).*)?",
}
# As in OpenEMR's "x Canceled", and in "2 - Confirmado".
CODE = re.compile(r"^(?:\S|\d+ ?[-.]) ")
TITLE = re.compile(r"^(dra?|dr\(a\)|doutora?|doctor)(\.\s*|\s+)")
MOST_QUESTIONS = 200


def status_of(text: str) -> Status | None:
    plain = CODE.sub("", fold(text))
    return next((status for status, words in STATUS_WORDS.items() if re.fullmatch(words, plain)), None)


class Words:
    """`questions` gathers the words that we could not tell by ourselves."""

    def __init__(self, choices: Choices) -> None:
        self.choices, self.questions = choices, dict[tuple[str, str], Question]()
        self.professionals, self.services = list(Professional.objects.all()), list(Service.objects.all())
        self.named: dict[tuple[str, str], list] = {}

    def status(self, text: str) -> str:
        if found := self._chosen(Kind.STATUS, text, STATUSES, is_known=bool(status_of(text))) or status_of(text):
            return found
        raise refuse(_("Unknown status “%(value)s”. Say what it stands for."), text)

    def professional(self, text: str) -> Professional:
        return self._one_of(self.professionals, text, Kind.PROFESSIONAL, _("professional"))

    def service(self, text: str) -> Service:
        return self._one_of(self.services, text, Kind.SERVICE, _("service"))

    def _chosen(self, kind: str, text: str, allowed: Sequence[str], *, is_known: bool) -> str:
        key = spelling_of(text)[:200]
        value = self.choices.get(kind, key)
        value = value if value in allowed else ""
        if (value or not is_known) and len(self.questions) < MOST_QUESTIONS:
            self.questions.setdefault((kind, key), Question(kind, key, text[:120], value, is_chosen=bool(value)))
        return value

    def _one_of(self, rows: list[Named], name: str, kind: str, noun: str) -> Named:
        if (kind, name) not in self.named:
            found = called(rows, name)
            chosen = self._chosen(kind, name, [str(row.pk) for row in rows], is_known=len(found) == 1)
            self.named[kind, name] = [row for row in rows if str(row.pk) == chosen] or found
        return the_only(self.named[kind, name], name, noun)


def the_only(found: list[Named], name: str, noun: str) -> Named:
    if len(found) == 1:
        return found[0]
    if not name:
        raise Refusal(_("The row does not say which %(kind)s.") % {"kind": noun})
    text = _("More than one %(kind)s is called “%(name)s”.") if found else _("No %(kind)s here is called “%(name)s”.")
    raise Refusal(text % {"kind": noun, "name": name})


def called(rows: list[Named], name: str) -> list[Named]:
    def plain(text: str) -> str:
        return TITLE.sub("", fold(given_name_first(text)))

    found = [row for row in rows if not name or fold(row.name) == fold(name)]
    found = found or [row for row in rows if plain(row.name) == plain(name)]
    return [row for row in found if row.active] or found
