"""CPU and storage for one stored turn of two model calls and list-my-visits, without the tool's own time."""

import os
from statistics import median
from time import process_time
from typing import Any

import httpx2

from benchmarks.product import throwaway_install
from benchmarks.stand_in import ASKS_FOR_APPOINTMENTS, stand_in_model

NEW_CHATS, TURNS = 60, 105


def _turn_ms(side: Any, patient: Any) -> float:
    with side.turn(patient, ASKS_FOR_APPOINTMENTS) as work:
        side.tool_seconds, started = 0.0, process_time()
        work()
        return (process_time() - started - side.tool_seconds) * 1000


def _taking_turns(sides: dict[str, Any], patients: list[Any]) -> dict[str, list[float]]:
    """Time the sides in alternation, so that whatever else the machine is doing slows both."""
    rounds = [[_turn_ms(side, patient) for side in sides.values()] for patient in patients]
    return dict(zip(sides, map(list, zip(*rounds, strict=True)), strict=True))


def _stored_bytes() -> dict[str, int]:
    from django.db import connection

    with connection.cursor() as cursor:
        cursor.execute(f"VACUUM FULL {', '.join(connection.introspection.table_names())}")
        side = "CASE WHEN starts_with(relname, 'checkpoint') THEN 'baseline' ELSE 'balcao' END"
        cursor.execute(f"SELECT {side}, sum(pg_total_relation_size(relid))::bigint FROM pg_stat_user_tables GROUP BY 1")
        return dict(cursor.fetchall())


def run() -> dict[str, Any]:
    with stand_in_model() as url:
        os.environ["OPENAI_BASE_URL"] = url
        with throwaway_install():
            from benchmarks.clinics import BusyClinic
            from benchmarks.sides import both_sides
            from tenants.scope import clinic_scope

            busy = BusyClinic(professionals=3, patients=NEW_CHATS + 1)
            with clinic_scope(busy.clinic), both_sides(busy) as sides:
                first, before = _taking_turns(sides, busy.patients[1:]), _stored_bytes()
                long, after = _taking_turns(sides, busy.patients[:1] * TURNS), _stored_bytes()
                assert len(httpx2.get(url, trust_env=False).json()) == 2 * len(sides) * (NEW_CHATS + TURNS)
    figures = {
        name: {
            "cpu_ms_new_chat": round(median(first[name]), 1),
            "cpu_ms_turn_100": round(median(long[name][-11:]), 1),
            "kb_per_turn": round((after[name] - before[name]) / TURNS / 1000, 1),
        }
        for name in sides
    }
    ratios = {name: round(theirs / figures["balcao"][name], 2) for name, theirs in figures["baseline"].items()}
    return {
        **figures,
        "cpu_ratio_new_chat": ratios["cpu_ms_new_chat"],
        "cpu_ratio_turn_100": ratios["cpu_ms_turn_100"],
        "storage_ratio": ratios["kb_per_turn"],
    }
