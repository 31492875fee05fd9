"""Reading Feegow's units, professionals, procedures and insurers."""

from typing import Annotated

from pydantic import AliasChoices, BaseModel, Field

from scheduling.backends.systems.base import Catalog, Entry, Offer
from scheduling.backends.systems.feegow.api import UNITS, Api
from scheduling.backends.systems.feegow.formats import Id, Listed, Text, Texts, minutes_from, price_from
from scheduling.backends.systems.feegow.rooms import Rooms


class Unit(BaseModel):
    unidade_id: Id
    nome_fantasia: Text = ""
    endereco: Text = ""
    numero: Text = ""
    complemento: Text = Field("", validation_alias=AliasChoices("complemento", "complementos"))
    bairro: Text = ""


class Units(BaseModel):
    matriz: Annotated[list[Unit], Listed] = []
    unidades: Annotated[list[Unit], Listed] = []


class Specialty(BaseModel):
    especialidade_id: Text = ""


class Doctor(BaseModel):
    profissional_id: Id
    nome: Text = ""
    tratamento: Text = ""
    especialidades: Annotated[list[Specialty], Listed] = []


class Procedure(BaseModel):
    procedimento_id: Id
    nome: Text = ""
    valor: Text = ""
    tempo: Text = ""
    especialidade_id: Texts = []
    permite_agendamento_online: Text = ""


class Insurer(BaseModel):
    convenio_id: Id
    nome: Text = ""


def read_catalog(api: Api, rooms: Rooms) -> Catalog:
    company = api.get(UNITS, Units)
    units = [*company.matriz, *company.unidades]
    doctors, procedures = api.rows("professional/list", Doctor, ativo=1), api.rows("procedures/list", Procedure)
    staff = {
        unit.unidade_id: api.rows("professional/list", Doctor, ativo=1, unidade_id=unit.unidade_id) for unit in units
    }
    return Catalog(
        units=[_unit_entry(unit) for unit in units],
        professionals=[
            Entry(each.profissional_id, {"name": f"{each.tratamento} {each.nome}".strip(), "active": True})
            for each in doctors
        ],
        services=[_service_entry(procedure) for procedure in procedures],
        plans=[
            Entry(each.convenio_id, {"name": each.nome, "active": True}) for each in api.rows("insurance/list", Insurer)
        ],
        offers={doctor.profissional_id: _offer_of(api, doctor, staff) for doctor in doctors},
        notes={
            "rooms": rooms.current,
            "specialties": {each.profissional_id: _specialties_of(each) for each in doctors},
            "needs": {each.procedimento_id: each.especialidade_id for each in procedures if each.especialidade_id},
        },
    )


def _offer_of(api: Api, doctor: Doctor, staff: dict[str, list[Doctor]]) -> Offer:
    whose, specialties = {"profissional_id": doctor.profissional_id}, set(_specialties_of(doctor))
    return Offer(
        prices={
            each.procedimento_id: price_from(each.valor)
            for each in api.rows("procedures/list", Procedure, **whose)
            if not any(each.especialidade_id) or specialties & set(each.especialidade_id)
        },
        plans=[each.convenio_id for each in api.rows("professional/insurance", Insurer, **whose)],
        units=[
            unit
            for unit, doctors in staff.items()
            if any(each.profissional_id == doctor.profissional_id for each in doctors)
        ],
    )


def _unit_entry(unit: Unit) -> Entry:
    address = ", ".join(filter(None, [unit.endereco, unit.numero, unit.complemento, unit.bairro]))
    return Entry(unit.unidade_id, {"name": unit.nome_fantasia, "address": address[:300]})


def _service_entry(procedure: Procedure) -> Entry:
    values = {
        "name": procedure.nome,
        "price": price_from(procedure.valor),
        "duration_minutes": minutes_from(procedure.tempo),
        "active": procedure.permite_agendamento_online not in ("False", "0", "N"),
    }
    return Entry(procedure.procedimento_id, values)


def _specialties_of(doctor: Doctor) -> list[str]:
    return [each.especialidade_id for each in doctor.especialidades if each.especialidade_id.isdecimal()]
