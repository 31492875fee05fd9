"""Which row holds the headings, and which column means what."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self
from zlib import crc32

from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold, words_in
from scheduling.imports.choices import FIELDS, LEFT_OUT, Choices, Kind, Question

HEADER_WITHIN = 50
FILLER = {"de", "do", "da", "e", "com", "of", "the", "and", "n", "no", "numero", "number", "value"}
# Known headings, as `_key` spells them. Where a file has several for one meaning, the earliest here is taken.
HEADINGS = {
    "name": "nomepaciente patientname patientsname paciente patient nomecompleto fullname nomecompletopaciente "
    "patientfullname nomecliente clientname customername cliente client nome name",
    "first_name": "primeironome firstname patientfirstname givenname first fname",
    "middle_name": "nomemeio middlename additionalname middle mname",
    "last_name": "sobrenome ultimonome lastname patientlastname surname familyname last lname",
    "phone": "whatsapp whats zap celularwhatsapp telefonewhatsapp celular cel telefonecelular telcelular fonecelular "
    "celularpaciente mobile mobilephone cell cellphone phonecell "
    "telefone telefones tel fone telefonepaciente telefonecontato "
    "dddtelefone telefoneddd celularddd phone telephone patientphone primaryphone contactphone telefonefixo fixo "
    "telefoneresidencial residencial homephone phonehome home "
    "telefonecomercial comercial workphone businessphone officephone work otherphone contato",
    "phone_label": "phonelabel phonetype",
    "area_code": "ddd areacode",
    "birth_date": "datanascimento nascimento datanasc dtnascimento dtnasc nasc dn nascidoem aniversario "
    "dataaniversario birthdate datebirth dob birthday born patientdob",
    "plan": "convenio planosaude plano healthplan insurance insuranceplan insurer",
    "external_id": "idpaciente codigopaciente codpaciente patientid prontuario mrn chart chartid externalid "
    "pid patientcode clientid codigocliente matricula",
    "cpf": "cpfpaciente cpf cpfcliente cpfcnpj",
    "email": "emailpaciente mailpaciente patientemail patientmail email mail emailaddress mailaddress email1 mail1 "
    "emailprincipal mailprincipal "
    "correioeletronico enderecoemail enderecomail",
    "sex": "sexo sexopaciente sex patientsex birthsex genero gender",
    "plan_card_number": "carteirinha carteirinhaconvenio carteirinhaplano numcarteirinha nrcarteirinha carteira "
    "carteiraconvenio numcarteira matriculaconvenio cartaoconvenio codigobeneficiario plancard healthplancard "
    "insurancecard card memberid insuranceid insurancememberid subscriberid policy",
    "guardian": "responsavellegal nomeresponsavel guardian guardianname legalguardian parentguardian "
    "parentorguardian responsibleparty responsavel",
    "labels": "etiquetas etiqueta tags tag marcadores labels label",
    "desk_notes": "observacoespaciente obspaciente observacoesrecepcao desksnotes patientnotes",
    "row_id": "codigo cod id",
    "day": "dataconsulta dataagendamento dataatendimento datahora datahorario appointmentdate apptdate visitdate "
    "dateservice datetime "
    "startsat startdate data dia date",
    "clock": "horaconsulta horarioconsulta horainicio horarioinicio hora horario inicio appointmenttime appttime "
    "starttime "
    "time start",
    "ends": "horafim horariofim horatermino fim termino endsat endtime end",
    "minutes": "duracao duracaominutos duration durationminutes minutos minutes",
    "professional": "profissional nomeprofissional medico medica dentista doutor terapeuta professional provider "
    "doctor dentist physician therapist providername physicianname practitioner clinician calendar",
    "service": "servico procedimento tipoconsulta tipoatendimento service procedure appointmenttype appttype "
    "visittype "
    "tipo type",
    "status": "situacao status appointmentstatus apptstatus statusconsulta statusagendamento situacaoagendamento",
    "cancelled": "canceled cancelled cancelado cancelada",
    "visit_id": "appointmentid apptid visitid idagendamento codigoagendamento idconsulta codigoconsulta",
    "notes": "observacoes observacao obs notas notes note comments",
}
MEANINGS = {key: (field, rank) for field, keys in HEADINGS.items() for rank, key in enumerate(keys.split())}
# Headings whose dates, statuses or phone-like numbers are known to be of no use here.
OF_NO_USE = re.compile(
    r"cpf|cnpj|rg|cns|ssn|cep|.*(?:zip|postal|fax|carteir|cadastro|criacao|criad[oa]|atualiza|created|updated|modified).*"
    r"|date(?:re)?scheduled|datecancell?ed|datacancelamento|last(?:visit|appointment)|ultim[oa]\w+|anniversary|pager"
)
OF_A_VISIT = {"day", "clock", "ends", "minutes", "professional", "service", "status", "cancelled", "notes", "visit_id"}
NAMES = {"name", "first_name"}
MAY_REPEAT = {"phone", "phone_label"}
# In a list of patients, these headings may mean any date, such as that of the first contact.
VAGUE_DAYS = {"data", "dia", "date"}
CHOSEN = -1
# Unlike a phone, a relative's document or address must not be taken for the patient's.
ONLY_THEIR_OWN = {"cpf", "email", "plan_card_number"}
OF_A_RELATIVE = re.compile(r"\(.*(?:respons|mae|pai|titular|guardian|parent).*\)")


def key_of(heading: str) -> str:
    plain = re.sub(r"\(.*?\)", " ", fold(heading))
    key = "".join(word for word in re.findall(r"[a-z]+|\d+", plain) if word not in FILLER)
    unnumbered = re.sub(r"\d", "", key)
    return unnumbered if MEANINGS.get(unnumbered, ("",))[0] in MAY_REPEAT else key


def spelling_of(heading: str) -> str:
    """As a choice about it is kept. Unlike `key_of`, it tells "Phone 1" from "Phone 2"."""
    return " ".join(fold(heading).split())


@dataclass
class Header:
    line: int
    headings: list[str]

    @classmethod
    def of(cls, line: int, cells: Sequence[Any]) -> Self:
        return cls(line, [" ".join(str(cell or "").split())[:80] for cell in cells])

    @cached_property
    def known(self) -> list[tuple[str, int, int]]:
        """The meaning of each heading that has one, with its rank and its column."""
        found = [(*MEANINGS[key], index) for index, key in enumerate(map(key_of, self.headings)) if key in MEANINGS]
        of_relatives = {index for index, heading in enumerate(self.headings) if OF_A_RELATIVE.search(fold(heading))}
        return [each for each in found if not (each[0] in ONLY_THEIR_OWN and each[2] in of_relatives)]

    @property
    def has_names(self) -> bool:
        return any(field in NAMES for field, *_rest in self.known)

    @property
    def merit(self) -> tuple[bool, int, int]:
        return self.has_names, len(self.known), sum(map(bool, self.headings))


class Layout:
    """A sheet's columns: by the owner's choices, and otherwise by their headings."""

    def __init__(self, header: Header, choices: Choices) -> None:
        self.header, self.headings = header, header.headings
        self.keys = [self._choice_key(index) for index in range(len(self.headings))]
        chosen = (
            choices.get(Kind.COLUMN, key, spelling_of(each)) for key, each in zip(self.keys, self.headings, strict=True)
        )
        self.chosen = {index: field for index, field in enumerate(chosen) if field in {*FIELDS, *choices.details}}
        # The columns of each field. Only a phone may have several.
        self.columns: dict[str, list[int]] = {}
        self.trouble = ""
        self._assign()
        self._assign_own_fields(choices.own_fields)
        if "cpf" not in choices.details:  # outside Brazil
            self.columns.pop("cpf", None)
        self.details = [choices.details[key] for key in self.columns if key in choices.details and key != "birth_date"]

    def _choice_key(self, index: int) -> str:
        """A heading such as "Data" means one thing in one export and another in the next, so its choice is for one."""
        heading = self.headings[index]
        if heading and key_of(heading) not in MEANINGS and self.headings.count(heading) == 1:
            return spelling_of(heading)
        return f"{crc32('|'.join(map(spelling_of, self.headings)).encode()):x}/{index}"

    def _assign(self) -> None:
        by_heading = [meaning for meaning in self.header.known if meaning[2] not in self.chosen]
        by_choice = [(field, CHOSEN, index) for index, field in self.chosen.items() if field != LEFT_OUT]
        found, ranks = self.columns, {}
        for field, rank, index in sorted([*by_heading, *by_choice]):
            if field not in found or field in MAY_REPEAT:
                found.setdefault(field, []).append(index)
                ranks[field] = rank
            elif rank == ranks[field]:
                names = {"one": self.headings[found[field][0]], "other": self.headings[index]}
                self.trouble = _("Two columns, “%(one)s” and “%(other)s”, mean the same. Leave one out.") % names
        row_id = found.pop("row_id", None)  # in a list of visits, this id may not be the patient's
        if not self._lists_visits(ranks):
            self.columns = {field: indexes for field, indexes in found.items() if field not in OF_A_VISIT}
            self.columns |= {"external_id": row_id} if row_id and "external_id" not in found else {}
            self.columns |= {"desk_notes": found["notes"]} if "notes" in found and "desk_notes" not in found else {}
        elif ranks.get("guardian") == MEANINGS["responsavel"][1]:  # of a visit, it may be whoever attends
            del found["guardian"]

    def _assign_own_fields(self, keys: dict[str, str]) -> None:
        by_name = {" ".join(words_in(name)): key for name, key in keys.items()}
        used = {*self.chosen, *(index for indexes in self.columns.values() for index in indexes)}
        for index, heading in enumerate(self.headings):
            if heading and index not in used and (key := by_name.get(" ".join(words_in(heading)))):
                self.columns.setdefault(key, [index])

    def _lists_visits(self, ranks: dict[str, int]) -> bool:
        found = self.columns
        if "clock" in found or "day" not in found:
            return "clock" in found
        is_vague = ranks["day"] != CHOSEN and key_of(self.headings[found["day"][0]]) in VAGUE_DAYS
        return "professional" in found or "service" in found or not is_vague

    @property
    def has_names(self) -> bool:
        return not NAMES.isdisjoint(self.columns)

    def check(self) -> None:
        if self.trouble:
            raise Refusal(self.trouble)

    def questions(self) -> dict[int, Question]:
        """By column. One that is left out and may be of use has no value yet."""
        fields = {index: field for field, indexes in self.columns.items() for index in indexes}
        questions = {}
        for index, heading in enumerate(self.headings):
            field = self.chosen.get(index) or fields.get(index) or LEFT_OUT * bool(OF_NO_USE.fullmatch(key_of(heading)))
            text = heading or _("Column %(number)s") % {"number": index + 1}
            if field != "phone_label":
                questions[index] = Question(Kind.COLUMN, self.keys[index], text, field, is_chosen=index in self.chosen)
        return questions


def find_header(lines: Iterable[tuple[int, Sequence[Any]]]) -> Header | None:
    """The first row with the most headings that we know. If we know none, the first of the widest rows of words."""
    rows = (Header.of(line, cells) for line, cells in lines)
    possible = [
        row for row in rows if row.known or (any(row.headings) and not re.search(r"\d{3}", "".join(row.headings)))
    ]
    return max(possible, key=lambda row: row.merit, default=None)
