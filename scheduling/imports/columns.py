"""Which row holds the headings, and which column means what."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold

HEADER_WITHIN = 50
FILLER = {"de", "do", "da", "e", "com", "of", "the", "and", "n", "no", "numero", "number"}
# Known headings, as `_key` spells them. Where a file has several for one meaning, the earliest here is taken.
HEADINGS = {
    "name": "nomepaciente patientname patientsname paciente patient nomecompleto fullname nomecompletopaciente "
    "patientfullname nomecliente clientname customername cliente client nome name primeironome firstname "
    "patientfirstname givenname",
    "middle_name": "nomemeio middlename",
    "last_name": "sobrenome ultimonome lastname patientlastname surname familyname",
    "phone": "whatsapp whats zap celularwhatsapp telefonewhatsapp celular cel telefonecelular telcelular fonecelular "
    "celularpaciente mobile mobilephone cell cellphone telefone telefones tel fone telefonepaciente telefonecontato "
    "dddtelefone telefoneddd celularddd phone telephone patientphone primaryphone contactphone telefonefixo fixo "
    "telefoneresidencial homephone workphone contato",
    "area_code": "ddd areacode",
    "birth_date": "datanascimento nascimento datanasc dtnascimento dtnasc nasc dn nascidoem aniversario "
    "dataaniversario birthdate datebirth dob birthday born patientdob",
    "plan": "convenio planosaude plano healthplan insurance insuranceplan insurer",
    "external_id": "idpaciente codigopaciente codpaciente patientid prontuario mrn chart externalid",
    "row_id": "codigo cod id",
    "day": "dataconsulta dataagendamento dataatendimento datahora datahorario appointmentdate visitdate datetime "
    "startsat startdate data dia date",
    "clock": "horaconsulta horarioconsulta horainicio horarioinicio hora horario inicio appointmenttime starttime "
    "time start",
    "ends": "horafim horariofim horatermino fim termino endsat endtime end",
    "minutes": "duracao duracaominutos duration durationminutes minutos minutes",
    "professional": "profissional nomeprofissional medico medica dentista doutor terapeuta professional provider "
    "doctor dentist physician therapist",
    "service": "servico procedimento tipoconsulta tipoatendimento service procedure appointmenttype visittype "
    "tipo type",
    "status": "situacao status",
    "notes": "observacoes observacao obs notas notes note comments",
}
MEANINGS = {key: (field, rank) for field, keys in HEADINGS.items() for rank, key in enumerate(keys.split())}
OF_AN_APPOINTMENT = {"day", "clock", "ends", "minutes", "professional", "service", "status", "notes"}
# In a list of patients, these headings may mean any date, such as that of the first contact.
VAGUE_DAYS = {"data", "dia", "date"}


def _key(heading: Any) -> str:
    plain = re.sub(r"\(.*?\)", " ", fold(str(heading)[:80]))
    key = "".join(word for word in re.findall(r"[a-z]+|\d+", plain) if word not in FILLER)
    return phone if MEANINGS.get(phone := key.rstrip("123"), ("",))[0] == "phone" else key


@dataclass
class Header:
    line: int
    headings: list[str]
    # The meaning of each heading that has one, with its rank and its column.
    known: list[tuple[str, int, int]]

    def columns(self) -> dict[str, list[int]]:
        """The columns of each field. Only a phone may have several."""
        found: dict[str, list[int]] = {}
        for field, _rank, index in sorted(self.known):
            if field not in found or field == "phone":
                found.setdefault(field, []).append(index)
            elif _key(self.headings[index]) == _key(self.headings[found[field][0]]):
                text = _("Two columns are called “%(heading)s”. Rename or remove one.")
                raise Refusal(text % {"heading": self.headings[index]})
        row_id = found.pop("row_id", None)  # in a list of appointments, this id may not be the patient's
        if self._lists_appointments(found):
            return found
        found = {field: indexes for field, indexes in found.items() if field not in OF_AN_APPOINTMENT}
        return {"external_id": row_id, **found} if row_id else found

    def _lists_appointments(self, found: dict[str, list[int]]) -> bool:
        if "clock" in found:
            return True
        return "day" in found and (
            bool({"professional", "service"} & {*found}) or _key(self.headings[found["day"][0]]) not in VAGUE_DAYS
        )


def find_header(lines: Iterable[tuple[int, Sequence[Any]]]) -> Header | None:
    """The first row with the most headings that we know, one of them the patient's name."""
    best = None
    for line, cells in lines:
        headings = [" ".join(str("" if cell is None else cell).split())[:80] for cell in cells]
        known = [(*MEANINGS[key], index) for index, key in enumerate(map(_key, headings)) if key in MEANINGS]
        if any(field == "name" for field, *_rest in known) and (best is None or len(known) > len(best.known)):
            best = Header(line, headings, known)
    return best
