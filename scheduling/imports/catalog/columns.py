"""Telling a sheet of the catalog from one of patients, and which of its columns means what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold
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
PRIVATE_PRICES = "precoparticular valorparticular particular privateprice"
# As in "Valor (Unimed)". A currency in the brackets changes nothing.
ANOTHER_PRICE = re.compile(r"\((?!(?:em |in )?(?:r?\$|us\$|reais|brl|usd|particular|private)\))")
# Known headings, as `key_of` spells them.
HEADINGS = {
    "service": "servico servicos nomeservico exame exames nomeexame procedimento procedimentos nomeprocedimento "
    "service services servicename exam exams procedure procedures somentepara onlyfor",
    "professional": "profissional profissionais nomeprofissional medico medicos nomemedico medica dentista "
    "oferecidopor professional professionals provider providers doctor doctors offeredby",
    "plan": "convenio convenios nomeconvenio plano planosaude healthplan plan insurance insurer payer",
    "price": f"preco valor price fee cost {PRIVATE_PRICES}",
    "minutes": "duracao duracaominutos duracaomin tempo minutos duration durationminutes minutes length",
    "preparation": "preparo preparacao preparation prep",
    "what_to_bring": "oquelevar oquetrazer levar trazer whattobring bring",
    "active": "ativo ativa aceitamarcacoes active canbebooked",
    "covered": "aceito aceita coberto cobre cobertura accepted covered",
    "category": "categoria grupo modalidade category group",
    "other_names": "outrosnomes sinonimos sinonimo apelidos othernames synonyms aliases",
    "code": "codigo cod tuss codigotuss codtuss codigoprocedimento code procedurecode cpt cptcode",
    "first_visit_price": "precoprimeiraconsulta valorprimeiraconsulta precoprimeiravez valorprimeiravez "
    "priceafirstvisit firstvisitprice",
    "first_visit_minutes": "duracaoprimeiraconsulta duracaoprimeiravez durationafirstvisit firstvisitduration",
    "preparation_hours": "horaspreparo tempopreparo temponecessarioparaopreparo timeneededtoprepare preparationhours",
    "is_return": "retorno umretorno itisareturnvisit returnvisit",
    "min_age": "idademinima idademin minimumage minage",
    "max_age": "idademaxima idademax maximumage maxage",
    "location": "unidade local location unit",
    "weekday": "diasemana weekday dayweek",
    "day": "dia data day date",
    "hours": "horario horarios horarioatendimento horariosatendimento horariotrabalho hours workinghours",
    "repeat": "repeticao repete frequencia periodicidade repeat repeats frequency",
    "first_day": "primeirodia apartir desde datainicial firstday from",
    "last_day": "ultimodia ate datafinal lastday until",
    **dict(zip(WEEKDAYS, WEEKDAY_HEADINGS, strict=True)),
}
MEANINGS = {key: field for field, keys in HEADINGS.items() for key in keys.split()}
# Headings under which the owner may yet say that the patients are.
OF_PEOPLE = re.compile(r"(?:nome)?(?:alun[oa]|beneficiario|pessoa|paciente|cliente|member|patient|client)s?(?:name)?")
ONLY_OF_PATIENTS = {"last_name", "phone", "birth_date", "external_id", "day", "clock", "visit_id"}


class Subject(StrEnum):
    """In the order in which they are saved, since each may name rows of those before it."""

    PROFESSIONALS = "professionals"
    SERVICES = "services"
    ROTAS = "rotas"
    RATES = "rates"


FIELDS = {
    Subject.PROFESSIONALS: ["professional", "active", "min_age", "max_age", "location", *WEEKDAYS],
    Subject.SERVICES: [
        *("service", "minutes", "price", "professional", "preparation", "what_to_bring", "active", "category", "code"),
        *("other_names", "first_visit_price", "first_visit_minutes", "preparation_hours", "is_return"),
        *("min_age", "max_age"),
    ],
    Subject.ROTAS: [
        *("professional", "weekday", "day", "hours", "location", "repeat", "first_day", "last_day"),
        *("service", "active"),
    ],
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
        return self.headings_of("")

    def headings_of(self, *fields: str) -> list[str]:
        pairs = zip(self.header.headings, self.meanings, strict=True)
        return [text for text, field in pairs if text and field in fields]

    def check(self) -> None:
        if "plan" in self.meanings and (mixed := list(filter(_is_of_a_service, self.header.headings))):
            text = _("“%(heading)s” belongs in the sheet of services. Put the health plans in a sheet of their own.")
            raise Refusal(text % {"heading": mixed[0]})
        for index, field in enumerate(self.meanings):
            if field and (first := self.meanings.index(field)) != index:
                text = _("The columns “%(first)s” and “%(second)s” mean the same. Remove or rename one.")
                raise Refusal(text % {"first": self.header.headings[first], "second": self.header.headings[index]})


def layout_of(top: Sequence[tuple[int, Sequence[Any]]]) -> Layout | None:
    """By the first of these rows with the most headings. None if the sheet may be about patients."""
    headers = [Header.of(line, cells) for line, cells in top]
    if not headers or any(header.has_names for header in headers):
        return None
    header = max(headers, key=lambda each: len({*filter(None, _meanings(each))}) + len(each.known))
    meanings = _meanings(header)
    subject = _subject(set(meanings), {field for field, *_rest in header.known})
    if subject is None or any(OF_PEOPLE.fullmatch(key_of(heading)) for heading in header.headings):
        return None
    return Layout(subject, header, [field if field in FIELDS[subject] else "" for field in meanings])


def has_catalog_headings(headings: list[str]) -> bool:
    return any(_meaning(heading) in ("price", "minutes", "preparation", WEEKDAYS[0]) for heading in headings)


def _meanings(header: Header) -> list[str]:
    return [_meaning(heading) for heading in header.headings]


def _meaning(heading: str) -> str:
    field = MEANINGS.get(key_of(heading), "")
    return "" if field == "price" and ANOTHER_PRICE.search(fold(heading)) else field


def _is_of_a_service(heading: str) -> bool:
    """Beside such a column, the price may be the private one and not what a plan's patient pays."""
    return _meaning(heading) in ("minutes", "preparation") or key_of(heading) in PRIVATE_PRICES.split()


def _subject(fields: set[str], patients_fields: set[str]) -> Subject | None:
    if "professional" in fields and len(fields & set(WEEKDAYS)) > 1:  # a lone "Sex" is no Friday
        return Subject.PROFESSIONALS
    # A date and a time alone may be those of a visit.
    if {"professional", "hours"} <= fields and fields & {"repeat", "weekday", "first_day"}:
        return Subject.ROTAS
    if patients_fields & ONLY_OF_PATIENTS:
        return None
    if "plan" in fields:
        return Subject.RATES if fields & {"service", "professional"} else None
    if "service" in fields:
        return Subject.SERVICES
    if "professional" in fields and fields & {"price", "minutes", "preparation"}:
        return Subject.SERVICES if fields & {"minutes", "preparation"} else Subject.RATES
    return Subject.PROFESSIONALS if "professional" in fields else None
