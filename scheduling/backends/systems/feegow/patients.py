"""Finding and creating patients in Feegow."""

import re
from contextlib import suppress
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import BaseModel

from common.phones import InvalidNumber, is_landline, parse_phone, spellings_of
from common.text import words_in
from scheduling.backends.systems.base import Person
from scheduling.backends.systems.feegow.api import Api, NotFound
from scheduling.backends.systems.feegow.formats import Id, Keyed, Text, Texts, day_from
from scheduling.errors import AgendaRefused

MOST_ON_A_PHONE = 50


class Match(BaseModel):
    patient_id: Id
    nome: Text = ""


class Documents(BaseModel):
    cpf: Text = ""


class Record(BaseModel):
    nome: Text
    nascimento: Text = ""
    celulares: Texts = []
    telefones: Texts = []
    email: Texts = []
    documentos: Annotated[Documents | None, Keyed] = None


class NewPatient(BaseModel):
    paciente_id: Id


def read_person(api: Api, patient_id: str) -> Person | None:
    try:
        record = api.get("patient/search", Record, paciente_id=patient_id)
    except NotFound:
        return None
    phones = dict.fromkeys(filter(None, map(_phone, [*record.celulares, *record.telefones])))
    return Person(
        record.nome,
        tuple(sorted(phones, key=is_landline)),
        day_from(record.nascimento),
        cpf=re.sub(r"\D", "", record.documentos.cpf) if record.documentos else "",
        email=next(filter(None, record.email), ""),
        id=patient_id,
    )


def find_or_create(api: Api, person: Person) -> str:
    if person.id and read_person(api, person.id):  # their desk may have merged the record into another
        return person.id
    holders = _matching(api, cpf=person.cpf) if person.cpf else []
    spellings = sorted({_national(each) for phone in person.phones for each in spellings_of(phone)})
    listed = [*holders, *(each for phone in spellings for each in _matching(api, telefone=phone))]
    first_name = words_in(person.name)[:1]
    for namesake in dict.fromkeys(each.patient_id for each in listed if words_in(each.nome)[:1] == first_name):
        if (theirs := read_person(api, namesake)) and person.is_on_file_as(theirs):
            return namesake
    # Feegow has two names for the name and two for the birth date, and no source says which it stores.
    record = {
        "nome_completo": person.name,
        "nome_paciente": person.name,
        "celular": _national(person.phones[0]) if person.phones else "",
        "data_nascimento": str(person.birth_date or ""),
        "nascimento": str(person.birth_date or ""),
        "email": person.email,
        # With a CPF that is on file, Feegow would answer with that other record.
        "cpf": "" if holders else person.cpf,
    }
    if not any(record[name] for name in ("celular", "data_nascimento", "email", "cpf")):
        text = _("Feegow needs a new patient's phone, birth date or e-mail. Put one on their record, and book by hand.")
        raise AgendaRefused(text)
    return api.post("patient/create", NewPatient, **record).paciente_id


def _matching(api: Api, **only: str) -> list[Match]:
    return api.rows("patient/list", Match, limit=MOST_ON_A_PHONE, offset=0, **only)


def _phone(typed: str) -> str:
    with suppress(InvalidNumber):
        return parse_phone(typed, "BR")
    return ""


def _national(phone: str) -> str:
    return phone.removeprefix("+").removeprefix("55")
