"""CPU and storage for one stored turn of two model calls and list-my-visits, without the tool's own time."""

import os
from statistics import median
from time import process_time
from typing import Any

import httpx2

from benchmarks.product import throwaway_install
from benchmarks.stand_in import ASKS_FOR_VISITS, stand_in_model

NEW_CHATS, TURNS = 20, 105


def _turn_ms(side: Any, patient: Any) -> float:
    with side.turn(patient, ASKS_FOR_VISITS) as work:
        side.tool_seconds, started = 0.0, process_time()
        work()
        return (process_time() - started - side.tool_seconds) * 1000


def _stored_bytes() -> int:
    from django.db import connection

    with connection.cursor() as cursor:
        tables = connection.introspection.table_names()
        cursor.execute(f"VACUUM FULL {', '.join(tables)}")
        cursor.execute("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")
        return int(cursor.fetchone()[0])


def run() -> dict[str, Any]:
    with stand_in_model() as url:
        os.environ["OPENAI_BASE_URL"] = url
        with throwaway_install():
            from benchmarks.clinics import BusyClinic
            from benchmarks.sides import both_sides
            from tenants.scope import clinic_scope

            busy, figures = BusyClinic(professionals=3, patients=NEW_CHATS + 1), {}
            with clinic_scope(busy.clinic), both_sides(busy) as sides:
                for name, side in sides.items():
                    first = [_turn_ms(side, patient) for patient in busy.patients[1:]]
                    before = _stored_bytes()
                    long = [_turn_ms(side, busy.patients[0]) for _ in range(TURNS)]
                    assert len(httpx2.get(url, trust_env=False).json()) == 2 * (NEW_CHATS + TURNS)
                    figures[name] = {
                        "cpu_ms_new_chat": round(median(first), 1),
                        "cpu_ms_turn_100": round(median(long[-11:]), 1),
                        "kb_per_turn": round((_stored_bytes() - before) / TURNS / 1000, 1),
                    }
    ratios = {name: round(theirs / figures["balcao"][name], 2) for name, theirs in figures["baseline"].items()}
    return {
        **figures,
        "cpu_ratio_new_chat": ratios["cpu_ms_new_chat"],
        "cpu_ratio_turn_100": ratios["cpu_ms_turn_100"],
        "storage_ratio": ratios["kb_per_turn"],
    }
