"""The admin's daily pages, in a clinic with 100,000 patients, a million messages and two years of visits."""

import gc
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from time import perf_counter, process_time
from typing import Any

from benchmarks.product import milliseconds, throwaway_install

RUNS = 5
TARGET_MS = 200
LISTS = "scheduling/broadcast/"


def daily_pages(chat_id: int, patient_id: int) -> dict[str, str]:
    inbox, patients = "channels_app/chat/", "scheduling/patient/"
    return {
        "today": "",
        "inbox": inbox,
        "inbox_waiting": f"{inbox}?show=waiting",
        "inbox_unread": f"{inbox}?show=unread",
        "search_common_name": f"{inbox}list/?q=conceicao",
        "search_full_name": f"{inbox}list/?q=jose+araujo+simoes",
        "search_no_match": f"{inbox}list/?q=zzz",
        "search_phone": f"{inbox}list/?q=0004242",
        "search_common_word": f"{inbox}list/?q=horario",
        "search_rare_word": f"{inbox}list/?q=ressonancia",
        "search_word_of_list": f"{inbox}list/?q=vacinacao",
        "conversation": f"{inbox}{chat_id}/change/",
        "conversation_update": f"{inbox}{chat_id}/live/",
        "patient_list": patients,
        "patient_search": f"{patients}?q=jose+araujo",
        "patient_timeline": f"{patients}{patient_id}/change/",
    }


def requests_to_time() -> dict[str, Callable[[], Any]]:
    """Each page, as the people of `benchmarks.desk` ask for it."""
    from django.test import Client
    from django.utils import timezone

    from benchmarks.desk import JUST_SENT
    from channels_app.models import Chat
    from scheduling.broadcasts.results import FIGURES
    from scheduling.models import Broadcast
    from tenants.middleware import CLINIC_FIELD
    from tenants.models import Label, User

    browsers = {name: Client(headers={"Host": "127.0.0.1"}) for name in ("desk", "doctor", "owner", "operator")}
    for name, browser in browsers.items():
        browser.force_login(User.objects.get(username=name))

    def ask(person: str, path: str, form: dict[str, Any] | None = None) -> None:
        address, browser = f"/admin/{path}", browsers[person]
        response: Any = browser.post(address, form) if form else browser.get(address)
        assert response.status_code == 200, path
        assert not form or response.context_data["preview"].phones, form

    chat, today = Chat.objects.earliest("pk"), timezone.localdate()
    daily = daily_pages(chat.pk, chat.contact.patients.get().pk)
    doctors = [name for name in daily if name.startswith(("today", "inbox", "search"))]
    spans = {"30_days": 29, "90_days": 89, "year": 364}
    reports = {name: f"reports/?first_day={today - timedelta(days)}&last_day={today}" for name, days in spans.items()}
    written = {CLINIC_FIELD: chat.clinic_id, "text": "Olá, {name}!", "asks": "booking", "per_day": 200}
    lists: dict[str, dict[str, Any]] = {
        "everyone": {"label": Label.objects.get(name="Todos").pk},
        "away": {"months_away": 6},
        "day": {"day": today},
    }
    sent = Broadcast.objects.filter(label__isnull=False).values_list("label__name", "pk")
    just_sent = {
        f"results_just_sent_{name}": f"{LISTS}{pk}/change/?show={name}"
        for pk in Broadcast.objects.filter(text=JUST_SENT).values_list("pk", flat=True)
        for name in FIGURES
    }
    return {
        **{name: partial(ask, "desk", path) for name, path in daily.items()},
        **{f"professional_{name}": partial(ask, "doctor", daily[name]) for name in doctors},
        **{f"report_{name}": partial(ask, "owner", path) for name, path in reports.items()},
        **{f"preview_{name}": partial(ask, "desk", f"{LISTS}add/", written | who) for name, who in lists.items()},
        **{f"results_{name.lower()}": partial(ask, "desk", f"{LISTS}{pk}/change/") for name, pk in sent},
        **{name: partial(ask, "desk", path) for name, path in just_sent.items()},
        "usage": partial(ask, "operator", "tenants/clinic/usage/"),
    }


def measure(request: Callable[[], Any]) -> dict[str, float]:
    from django.db import connection

    queries: list[str] = []

    def count(execute: Any, sql: str, *rest: Any) -> Any:
        queries.append(sql)
        return execute(sql, *rest)

    ms, cpu_ms = (milliseconds(request, RUNS, clock) for clock in (perf_counter, process_time))
    with connection.execute_wrapper(count):
        request()
    return {"ms": ms, "cpu_ms": cpu_ms, "queries": len(queries)}


def run() -> dict[str, Any]:
    with throwaway_install():
        import time_machine
        from django.db import connection

        from benchmarks import desk
        from operations.processes import load_ahead
        from tenants.scope import clinic_scope
        from tests.clock import START

        gc.set_threshold(50_000)  # as the `balcao` command does
        if connection.vendor == "postgresql":
            load_ahead(["web"])
        # A Tuesday morning, so that today's pages are full on whichever day this runs.
        time_machine.travel(START).start()
        with clinic_scope(clinic := desk.build()):
            sizes, requests = desk.sizes(), requests_to_time()
        figures = {name: measure(request) for name, request in requests.items()}
        # Every page again, just after a list that adds to every chat.
        with clinic_scope(clinic):
            desk.message_everyone_again()
            requests = requests_to_time()
        for name, request in requests.items():
            figures[f"{name}_just_sent" if name in figures else name] = measure(request)
        # SQLite works in this process, so there processor time is the whole cost, less the wait for a busy core.
        judged = "cpu_ms" if connection.vendor == "sqlite" else "ms"
        missed = [name for name, each in figures.items() if each[judged] > TARGET_MS]
        return {"database": connection.vendor, **sizes, "missed": missed, **figures}
