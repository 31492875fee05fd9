"""Feegow's API, as its docs and the notes of a client that met the live one describe it.

docs/contributor/agenda-vendors.md lists those sources. Where they disagree this takes the stricter reading, and where
they are silent it has a switch. The clinic in it is model-written.
"""

import json
import re
from base64 import urlsafe_b64encode
from datetime import date, datetime, timedelta
from itertools import count

from tests.clock import SAO_PAULO
from tests.fakes.server import FakeServer

PREFIX = "/v1/api/"
HELENA, RUI, CONSULTA, ULTRASSOM, UNIMED = 7, 8, 31, 32, 16
BOOKED, ATTENDED, WAITING, NO_SHOW, CONFIRMED, BY_PATIENT, RESCHEDULED, BY_PROFESSIONAL = 1, 3, 4, 6, 7, 11, 15, 22
OWN_CANCELLATION = 301
FREE_THEIR_TIME = (BY_PATIENT, RESCHEDULED, BY_PROFESSIONAL, OWN_CANCELLATION)
DENIED = (403, {"success": False, "content": "Chave da API inativa"})
GRID = [f"{hour:02}:{minute:02}:00" for hour in (9, 10, 11, 14, 15, 16) for minute in (0, 30)]


def token_of(licence, signature="c2lnbmF0dXJl"):
    claims = json.dumps({"iss": "feegow", "aud": "publicapi", "licenseID": licence}).encode()
    return f"eyJhbGciOiJIUzI1NiJ9.{urlsafe_b64encode(claims).decode().rstrip('=')}.{signature}"


TOKEN = token_of(1001)


class Answer(Exception):
    pass


def conflict(text):
    return Answer(409, {"success": False, "content": text})


def invalid(*fields, why="validation.required"):
    return Answer(422, {field: [why] for field in fields})


def require(given, *fields):
    if missing := [field for field in fields if given.get(field) in (None, "")]:
        raise invalid(*missing)


def day_in(given, field, pattern="%d-%m-%Y"):
    require(given, field)
    try:
        return datetime.strptime(given[field], pattern).date()  # noqa: DTZ007
    except ValueError:
        raise invalid(field, why="validation.date_format") from None


def today():
    return datetime.now(SAO_PAULO).date()


def in_reais(cents):
    return f"R$ {cents // 100:_},{cents % 100:02}".replace("_", ".")


def digits(text):
    return re.sub(r"\D", "", text or "")


class FakeFeegow(FakeServer):
    def __init__(self):
        super().__init__()
        self.base_url = self.url + PREFIX.rstrip("/")
        self.tokens = {TOKEN}
        self.units = {0: "Matriz", 6: "Filial Sul"}
        self.rooms = {3: 0, 17: 6}
        self.doctors = {
            HELENA: {"nome": "Helena", "tratamento": "Dra.", "specialty": 98, "room": 3, "plans": [UNIMED]},
            RUI: {"nome": "Rui Prado", "tratamento": "Dr.", "specialty": 99, "room": 17, "plans": []},
        }
        self.procedures = {
            CONSULTA: {"nome": "Consulta", "valor": 25000, "tempo": "30", "especialidade_id": None},
            ULTRASSOM: {"nome": "Ultrassom", "valor": 18050, "tempo": "00:20:00", "especialidade_id": ["99"]},
        }
        self.own_prices = {}
        self.insurers = {UNIMED: "Unimed", 1: "PARTICULAR"}
        self.patients, self.visits, self.locks = {}, {}, []
        self.ids = count(100)
        # No source says which of these a move does: change the row, mark it too, or leave it behind and add another.
        self.moves = "in place"
        self.largest_page = None
        # Clients report a 409 and a 422.
        self.no_such_patient = conflict("Paciente não existe")
        # For a route: what happens once, after its next request is carried out. What that returns is the answer.
        self.after = {}
        # For a route: the answer that it always gives, with nothing carried out.
        self.broken = {}
        self.refuses_a_second_visit = True

    # Their desk

    def add_patient(self, name, mobile=None, born=None, cpf=None):
        self.patients[code := next(self.ids)] = {"nome": name, "celular": mobile, "born": born, "cpf": cpf}
        return code

    def add_visit(self, patient, at, doctor=HELENA, procedure=CONSULTA, **fields):
        code, room = next(self.ids), self.doctors.get(doctor, {}).get("room", 0)
        row = {"paciente_id": patient, "profissional_id": doctor, "procedimento_id": procedure, "local_id": room}
        self.visits[code] = {"agendamento_id": code, "status_id": BOOKED, "at": at, **row, **fields}
        return code

    def move_visit(self, code, at):
        visit = self.visits[code]
        if self.moves == "leaves one behind":
            new = next(self.ids)
            self.visits[new] = {**visit, "agendamento_id": new, "at": at, "status_id": BOOKED}
            visit["status_id"] = RESCHEDULED
        else:
            visit.update(at=at, status_id=RESCHEDULED if self.moves == "marks it" else BOOKED)

    @property
    def standing(self):
        frees = set(FREE_THEIR_TIME) - ({RESCHEDULED} if self.moves == "marks it" else set())
        return [visit for visit in self.visits.values() if visit["status_id"] not in frees]

    @property
    def starts(self):
        return sorted(visit["at"] for visit in self.standing)

    def calls(self, route):
        return [request for request in self.requests if request.path == PREFIX + route]

    # The API

    def handle(self, request):
        route = request.path.removeprefix(PREFIX)
        if "x-access-token" not in request.headers:
            return 401, {"success": False, "content": "Chave da API não definida"}
        if request.headers["x-access-token"] not in self.tokens:
            return DENIED
        if route in self.broken:
            return self.broken[route]
        action = getattr(self, f"{request.method.lower()}_{re.sub('[/-]', '_', route)}", None)
        assert action, f"Feegow has no {request.method} {request.path}"
        assert request.method == "GET" or request.headers["Content-Type"] == "application/json"
        try:
            answer = (
                200,
                {"success": True, "content": action(request.query if request.method == "GET" else request.json)},
            )
        except Answer as refusal:
            answer = refusal.args
        return (self.after.pop(route)() if route in self.after else None) or answer

    def get_company_list_unity(self, query):
        main, *others = (
            {"unidade_id": code, "nome_fantasia": name, "endereco": "Rua das Flores", "numero": f"{code + 10}"}
            | {"bairro": "Centro", "complemento": f"sala {code}" if code else None}
            for code, name in self.units.items()
        )
        return {"matriz": [main], "unidades": others}

    def get_company_list_local(self, query):
        return [{"id": code, "local": f"Sala {code}", "unidade_id": unit} for code, unit in self.rooms.items()]

    def get_professional_list(self, query):
        require(query, "ativo")
        return [
            {"profissional_id": code, "nome": doctor["nome"], "tratamento": doctor["tratamento"]}
            | {"especialidades": [{"especialidade_id": doctor["specialty"], "nome_especialidade": "Clínica"}]}
            for code, doctor in self.doctors.items()
            if query.get("unidade_id") in (None, str(self.rooms[doctor["room"]]))
        ]

    def get_professional_insurance(self, query):
        require(query, "profissional_id")
        plans = self.doctors[int(query["profissional_id"])]["plans"]
        return [{"convenio_id": code, "nome": self.insurers[code]} for code in plans]

    def get_procedures_list(self, query):
        doctor = int(query.get("profissional_id", 0))
        return [
            {"procedimento_id": code, **row, "valor": self.own_prices.get((doctor, code), row["valor"])}
            for code, row in self.procedures.items()
        ]

    def get_insurance_list(self, query):
        return [{"convenio_id": code, "nome": name, "planos": []} for code, name in self.insurers.items()]

    def get_appoints_status(self, query):
        return [{"id": 208, "status": "Aguardando pagamento"}, {"id": OWN_CANCELLATION, "status": "Cancelado (chuva)"}]

    def get_lock_list(self, query):
        """The live one refuses no date format, so a wrong one would just find nothing."""
        require(query, "date_start", "date_end")
        first, last = query["date_start"], query["date_end"]
        return [lock for lock in self.locks if first <= lock["date_end"] and lock["date_start"] <= last]

    def _is_taken(self, doctor, at):
        return any((visit["profissional_id"], visit["at"]) == (doctor, at) for visit in self.standing)

    def get_appoints_available_schedule(self, query):
        """Blocked times are listed too. Dates are asked for day first, and answered year first."""
        if query.get("tipo") not in ("P", "E"):
            raise invalid("tipo")
        require(query, "procedimento_id" if query["tipo"] == "P" else "especialidade_id")
        first, last = max(today(), day_in(query, "data_start")), day_in(query, "data_end")
        days = [first + timedelta(days=ahead) for ahead in range((last - first).days + 1)]
        taken, found = {(visit["profissional_id"], visit["at"]) for visit in self.standing}, {}
        for code, doctor in self.doctors.items():
            room = doctor["room"]
            is_asked = query.get("profissional_id") in (None, str(code))
            is_covered = "convenio_id" not in query or int(query["convenio_id"]) in doctor["plans"]
            if is_asked and is_covered and query.get("unidade_id") in (None, str(self.rooms.get(room, 0))):
                free = {
                    str(day): [clock for clock in GRID if (code, self._moment(day, clock)) not in taken]
                    for day in days
                    if day.weekday() < 5
                }
                found[code] = {"local_id": {room: free} if room else [free or []]}
        return {"profissional_id": found} if found else []

    def _moment(self, day, clock):
        return datetime.fromisoformat(f"{day}T{clock}").replace(tzinfo=SAO_PAULO)

    def get_appoints_search(self, query):
        rows = sorted(self.visits.values(), key=lambda visit: visit["at"])
        if "agendamento_id" not in query:
            first, last = day_in(query, "data_start"), day_in(query, "data_end")
            if (last - first).days >= 180:
                raise conflict("Intervalo de data deve ser menor que 6 meses.")
            rows = [visit for visit in rows if first <= visit["at"].date() <= last]
        for field in query.keys() & {"agendamento_id", "paciente_id", "profissional_id"}:
            rows = [visit for visit in rows if str(visit[field]) == query[field]]
        if query.get("list_procedures") == "1":  # `offset` is the size of a page
            start, size = int(query.get("start", 0)), int(query.get("offset", 50))
            rows = rows[start : start + min(size, self.largest_page or size)]
        return [
            {"data": f"{visit['at']:%d-%m-%Y}", "horario": f"{visit['at']:%H:%M:%S}"}
            | {"unidade_id": self.rooms.get(visit["local_id"], 0)}
            | {name: value for name, value in visit.items() if name != "at"}
            | {"valor": in_reais(visit["valor"]) if "valor" in visit else None}
            for visit in rows
        ]

    def _free_time_in(self, body, doctor):
        require(body, "data", "horario")  # the docs' `hora` is ignored
        if not re.fullmatch(r"\d\d:\d\d:\d\d", body["horario"]):
            raise invalid("horario", why="validation.date_format")
        if (day := day_in(body, "data")) < today():
            raise invalid("data", why="O campo data deve ser uma data posterior ou igual a today.")
        if self._is_taken(doctor, at := self._moment(day, body["horario"])):
            raise conflict("Horário ocupado")
        return at

    def post_appoints_new_appoint(self, body):
        require(body, "local_id", "paciente_id", "profissional_id", "procedimento_id", "especialidade_id")
        require(body, "valor", "plano", *(["convenio_id"] if body.get("plano") == 1 else []))
        assert isinstance(body["valor"], int), "The value is in cents"
        assert not (body["plano"] and body["valor"]), "Feegow would take this, and store a wrong price"
        patient, doctor = body["paciente_id"], body["profissional_id"]
        assert (body["local_id"], body["especialidade_id"]) == tuple(
            map(self.doctors[doctor].get, ["room", "specialty"])
        )
        at = self._free_time_in(body, doctor)
        if patient not in self.patients:
            raise conflict("Paciente não encontrado")
        ahead = (visit for visit in self.standing if visit["at"].date() >= today())
        has_another = any((visit["paciente_id"], visit["profissional_id"]) == (patient, doctor) for visit in ahead)
        if has_another and self.refuses_a_second_visit:
            raise conflict("Esse paciente já possui um agendamento nessa agenda.")
        money = {"valor": body["valor"], "convenio_id": body.get("convenio_id")}
        return {"agendamento_id": self.add_visit(patient, at, doctor, body["procedimento_id"], **money), "eventos": 0}

    def _visit_in(self, body, *more, missing="Agendamento não existe"):
        require(body, "agendamento_id", *more)
        if body["agendamento_id"] not in self.visits:
            raise conflict(missing)
        return self.visits[body["agendamento_id"]]

    def post_appoints_reschedule(self, body):
        visit = self._visit_in(body, "motivo_id")
        self.move_visit(visit["agendamento_id"], self._free_time_in(body, visit["profissional_id"]))
        return "Agendamento remarcado"

    def post_appoints_cancel_appoint(self, body):
        self._visit_in(body, "motivo_id")["status_id"] = BY_PATIENT if body["motivo_id"] == 1 else BY_PROFESSIONAL
        return "Agendamento cancelado"

    def post_appoints_confirm(self, body):
        self._visit_in(body, missing="Agendamento não encontrado")["status_id"] = CONFIRMED
        return "Agendamento confirmado com sucesso"

    def get_patient_search(self, query):
        """Its answer has no id, and its birth date is day first."""
        require(query, "paciente_id")
        patient = self.patients.get(int(query["paciente_id"]))
        if patient is None:
            raise self.no_such_patient
        return {
            "nome": patient["nome"],
            "nascimento": patient["born"] and f"{patient['born']:%d-%m-%Y}",
            "celulares": [patient["celular"], None],
            "telefones": ["2907-1177", None],
            "documentos": {"rg": None, "cpf": patient["cpf"]},
            "email": [None, None],
        }

    def get_patient_list(self, query):
        """Here `offset` is how many to skip."""
        filters = {"telefone": "celular", "cpf": "cpf"}
        rows = [
            {"patient_id": code, "nome": row["nome"], "nascimento": row["born"] and str(row["born"])}
            for code, row in self.patients.items()
            if all(query[name] == digits(row[column]) for name, column in filters.items() if name in query)
        ]
        if not rows:
            raise conflict("Paciente não encontrado")
        return rows[int(query.get("offset", 0)) :][: int(query.get("limit", 50))]

    def post_patient_create(self, body):
        require(body, "nome_completo", "nome_paciente")
        if not body.keys() & (signs := {"cpf", "celular", "data_nascimento", "email"}):
            raise invalid(*sorted(signs))
        born: date | None = day_in(body, "data_nascimento", "%Y-%m-%d") if "data_nascimento" in body else None
        assert body.get("nascimento") == body.get("data_nascimento"), "Feegow may store either"
        holders = (code for code, row in self.patients.items() if "cpf" in body and row["cpf"] == body["cpf"])
        code = next(holders, None) or self.add_patient(
            body["nome_completo"], body.get("celular"), born, body.get("cpf")
        )
        return {"paciente_id": code}
