"""How the reader, with no model, leaves the calendar in model-written conversations, and its time for one message."""

import json
import subprocess
import sys
import tomllib
from datetime import timedelta
from itertools import islice, product
from pathlib import Path
from statistics import quantiles
from time import process_time
from typing import Any

from benchmarks.product import throwaway_install

CONVERSATIONS = Path(__file__).parent / "wordings" / "typed"
SERVICES = 150
KINDS = ["Ultrassom", "Raio X", "Tomografia", "Ressonância", "Doppler", "Biópsia", "Punção", "Infiltração"]
PARTS = [
    *("abdome total", "abdome superior", "tireoide", "mamas", "joelho", "ombro", "punho", "tornozelo", "quadril"),
    *("coluna lombar", "coluna cervical", "crânio", "tórax", "pelve", "carótidas", "próstata", "rins", "face", "mão"),
]


def _endings(prefix: str) -> dict[str, Any]:
    files = [f"--file={path}" for path in sorted(CONVERSATIONS.glob(f"{prefix}*.toml"))]
    command = [sys.executable, "manage.py", "evaluate", "--no-model", "--runs=1", "--json", *files]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    not_right = [run["conversation"] for run in report["runs"] if run["ending"] != "right"]
    return {**report["endings"], "broken_guarantees": sum(report["broken_guarantees"].values()), "not_right": not_right}


def _openings() -> list[str]:
    files = (tomllib.loads(path.read_text(encoding="utf-8")) for path in sorted(CONVERSATIONS.glob("*.toml")))
    said = [each["turns"][0].get("say", "") for file in files for each in file["conversation"]]
    return [text if isinstance(text, str) else "\n".join(text) for text in said if text]


def _milliseconds() -> dict[str, float]:
    """CPU from the text to its requests, with the queries, for a patient who has two visits. Each is read once."""
    from django.utils import timezone, translation

    from agents.engine.state import Turn
    from agents.reader import responder
    from benchmarks.clinics import BusyClinic
    from channels_app.models import Chat, Instance, Message
    from channels_app.models.instance import TRY_IT
    from scheduling.booking.appointments import book_appointment
    from scheduling.catalog.records import save_service
    from scheduling.models import Service, Source
    from tenants.scope import clinic_scope

    busy, times = BusyClinic(professionals=12, patients=1), []
    with clinic_scope(busy.clinic), translation.override("pt-br"):
        for number, (part, kind) in enumerate(islice(product(PARTS, KINDS), SERVICES - 1)):
            busy.professionals[number % 12].services.add(save_service(Service(name=f"{kind} de {part}")))
        patient, doctor = busy.patients[0], busy.professionals[0]
        for ahead in (7, 14):
            monday = timezone.localtime().replace(hour=9, minute=0, second=0, microsecond=0)
            starts_at = monday + timedelta(days=ahead - monday.weekday())
            book_appointment(
                patient=patient, service=busy.service, professional=doctor, starts_at=starts_at, by=Source.STAFF
            )
        chat = Chat(contact=patient.contact, instance=Instance.objects.create(provider=TRY_IT, name=TRY_IT))
        chat.save()
        for text in _openings():
            turn = Turn(chat, [Message(chat=chat, text=text, created_at=timezone.now())])
            started = process_time()
            responder.respond(turn)
            times.append((process_time() - started) * 1000)
    cuts = quantiles(times, n=20)
    return {"messages": len(times), "median": round(cuts[9], 2), "p95": round(cuts[18], 2)}


def run() -> dict[str, Any]:
    figures = {name: _endings(name) for name in ("development", "held_out")}
    with throwaway_install():
        return {**figures, "ms_a_message": _milliseconds()}
