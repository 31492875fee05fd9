"""Telling a sheet of the catalog from one of patients, and which of its columns means what."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.imports.reading.columns import Header, key_of

WEEKDAY_HEADINGS = [
    "segunda segundafeira seg monday mon",
    "terca tercafeira ter tuesday tue",
    "quarta quartafeira qua wednesday wed",
    "quinta quintafeira qui thursday thu",
    "sexta sextafeira sex friday fri",
    "sabado sab saturday sat",
    "domingo dom sunday sun",
]
WEEKDAYS = [f"weekday_{number}" for number in range(7)]
# Known headings, as `key_of` spells them.
HEADINGS = {
    "name": "nome name",
    "service": "servico servicos nomeservico exame exames nomeexame procedimento procedimentos nomeprocedimento "
    "service services servicename exam exams procedure procedures",
    "professional": "profissional profissionais nomeprofissional medico medicos medica dentista oferecidopor "
    "professional professionals provider providers doctor doctors offeredby",
    "plan": "convenio convenios plano planosaude healthplan plan insurance insurer payer",
    "price": "preco valor precoparticular valorparticular price fee cost privateprice",
    "minutes": "duracao duracaominutos duracaomin tempo minutos duration durationminutes minutes length",
    "preparation": "preparo preparacao preparation prep",
    "what_to_bring": "oquelevar oquetrazer levar trazer whattobring bring",
    "active": "ativo ativa aceitamarcacoes active canbebooked",
    "covered": "aceito aceita coberto cobre cobertura accepted covered",
    **dict(zip(WEEKDAYS, WEEKDAY_HEADINGS, strict=True)),
}
MEANINGS = {key: field for field, keys in HEADINGS.items() for key in keys.split()}
ONLY_OF_PATIENTS = {"first_name", "last_name", "phone", "birth_date", "external_id", "day", "clock", "visit_id"}


class Subject(StrEnum):
    """In the order in which they are saved, since each may name rows of those before it."""

    PROFESSIONALS = "professionals"
    SERVICES = "services"
    RATES = "rates"


FIELDS = {
    Subject.PROFESSIONALS: ["professional", "active", *WEEKDAYS],
    Subject.SERVICES: ["service", "minutes", "price", "professional", "preparation", "what_to_bring", "active"],
    Subject.RATES: ["service", "plan", "professional", "price", "covered"],
}


@dataclass
class Layout:
    subject: Subject
    header: Header
    # Each column's meaning, or "" if it is left out.
    meanings: list[str]

    @property
    def left_out(self) -> list[str]:
        return [text for text, field in zip(self.header.headings, self.meanings, strict=True) if text and not field]

    def check(self) -> None:
        for index, field in enumerate(self.meanings):
            if field and (first := self.meanings.index(field)) != index:
                text = _("The columns “%(first)s” and “%(second)s” mean the same. Remove or rename one.")
                raise Refusal(text % {"first": self.header.headings[first], "second": self.header.headings[index]})


def layout_of(top: Sequence[tuple[int, Sequence[Any]]]) -> Layout | None:
    """By the first of these rows with the most headings. None if the sheet may be about patients."""
    headers = [Header.of(line, cells) for line, cells in top]
    header = max(headers, key=lambda each: len({*filter(None, _meanings(each))}) + len(each.known), default=None)
    if header is None or _may_list_patients(header):
        return None
    meanings = _meanings(header)
    subject = _subject(set(meanings))
    if subject is None:
        return None
    own = FIELDS[subject]
    named = (own[0] if field == "name" else field for field in meanings)
    return Layout(subject, header, [field if field in own else "" for field in named])


def _meanings(header: Header) -> list[str]:
    return [MEANINGS.get(key_of(heading), "") for heading in header.headings]


def _may_list_patients(header: Header) -> bool:
    meanings = _meanings(header)
    return any(
        field in ONLY_OF_PATIENTS or (field == "name" and meanings[index] != "name")
        for field, _rank, index in header.known
    )


def _subject(fields: set[str]) -> Subject | None:
    """A bare "Name" is a patient's, unless the other columns can only be of a service or of a working week."""
    if "name" in fields and fields & {"service", "plan"}:
        return None
    if "plan" in fields:
        return Subject.RATES if fields & {"service", "professional"} else None
    if "service" in fields or ("name" in fields and fields & {"price", "minutes", "preparation"}):
        return Subject.SERVICES
    if "professional" in fields and fields & {"price", "minutes", "preparation"}:
        return Subject.SERVICES if fields & {"minutes", "preparation"} else Subject.RATES
    has_a_week = bool(fields & set(WEEKDAYS))
    is_named_once = len(fields & {"name", "professional"}) == 1
    return Subject.PROFESSIONALS if is_named_once and (has_a_week or "professional" in fields) else None
