"""One size of `bin/bench wide`. Each lives in a process of its own, with its own database."""

from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from io import StringIO
from itertools import count
from multiprocessing import Pipe, get_context
from time import perf_counter, process_time
from typing import Any

import time_machine
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone, translation

from agents.reselling.usage import count_usage
from agents.voice.tools import TOOLBOX
from benchmarks import history, imports, routes, writing
from benchmarks.desk import count_the_days
from benchmarks.in_one_process import web_and_worker
from benchmarks.knowledge.clinic import add_catalog_and_rules
from benchmarks.live.outside import Outside
from benchmarks.voice import Caller, open_line
from channels_app.models import Chat, Message
from privacy.models import ContactRecord, PatientRecord, Retention
from scheduling.models import Appointment, BookingPage, Patient, Service
from tenants.accounts.keys import issue_key
from tenants.admin.pages import admin_url
from tenants.middleware import CLINIC_FIELD
from tenants.models import ApiKey, Clinic, OperatorKey
from tenants.scope import clinic_scope
from tests.clock import START

IMPORTED_ROWS = 1_000
RECORDS = {"patient": PatientRecord, "contact": ContactRecord}


def in_a_child(work: Callable[[], Any]) -> Any:
    """Run `work` in a child process, so that its memory neither counts for the next piece nor hides its growth."""
    connection.close()
    if connection.vendor == "postgresql":
        connection.close_pool()  # type: ignore[attr-defined]
    answers, answer = Pipe(duplex=False)
    child = get_context("fork").Process(target=lambda: answer.send(work()))
    child.start()
    answer.close()
    with answers:
        result = answers.recv()
    child.join()
    return result


class Stopwatch:
    """Processor time, which other programs barely disturb, and the wait for PostgreSQL's answers."""

    waited = 0.0

    def __call__(self) -> float:
        return process_time() + self.waited

    def note_wait(self, execute: Callable[..., Any], *query: Any) -> Any:
        started = perf_counter() - process_time()
        try:
            return execute(*query)
        finally:
            self.waited += perf_counter() - process_time() - started


class Install:
    def __init__(self, scale: int, outside: Outside, *, is_large: bool) -> None:
        self.scale, self.clock, self.callers = scale, Stopwatch(), count()
        # A Tuesday morning, so that today's pages are full on whichever day this runs.
        self.traveller, self.outside = time_machine.travel(START).start(), outside
        timezone.now()  # the clock starts when it is first read, and the child's must not run ahead of ours
        owner, self.rows = in_a_child(lambda: history.build(scale))
        owner.is_superuser = True
        owner.save()
        self.clinic = self.rows[Clinic]
        with clinic_scope(self.clinic):
            key = issue_key(ApiKey(name="Bench", requests_per_minute=10**6))
            writing.connect(self.rows[Chat], outside)
            BookingPage.objects.update(enabled=True)
            if is_large:
                with translation.override("pt-br"):
                    add_catalog_and_rules()
        count_the_days(self.clinic)
        self.operators_key = issue_key(OperatorKey(name="Bench", requests_per_minute=10**6))
        count_usage(settled_after=timedelta(0))
        self.client = Client(headers={"Host": "127.0.0.1", "Authorization": f"Bearer {key}"})
        self.client.force_login(owner)
        self.client.post("/admin/switch-clinic/", {CLINIC_FIELD: self.clinic.pk})
        self.line = open_line(self.client)
        if connection.vendor == "postgresql":
            connection.execute_wrappers.append(self.clock.note_wait)

    def size(self) -> dict[str, Any]:
        with clinic_scope(self.clinic):
            tables: dict[str, Any] = {"patients": Patient, "visits": Appointment, "messages": Message}
            tables["services"] = Service
            return {"database": connection.vendor, **{name: model.objects.count() for name, model in tables.items()}}

    def addresses(self) -> list[str]:
        with clinic_scope(self.clinic):
            found = [
                *routes.admin_pages(self.client, self.rows),
                *routes.api_routes(self._ask, self.rows, self.line["id"]),
                *routes.public_pages(self.rows),
            ]
        return list(dict.fromkeys(found))

    def _ask(self, address: str) -> Any:
        key = {"Authorization": f"Bearer {self.operators_key}"} if address.startswith("/v1/operator/") else {}
        return self.client.get(address, headers=key)

    def get(self, address: str) -> tuple[int, float]:
        """The status, and milliseconds."""
        started = self.clock()
        response = self._ask(address)
        response.getvalue()
        return response.status_code, (self.clock() - started) * 1000

    def call(self) -> dict[str, float]:
        """Milliseconds for each tool in a phone call."""
        times: dict[str, list[float]] = defaultdict(list)
        day = str(timezone.localdate() + timedelta(days=2))
        for script in (Caller.book_move_and_cancel, Caller.use_the_other_tools):
            script(Caller(self.client, self.line, next(self.callers), times, self.clock), day, self.rows[Service].pk)
        assert set(TOOLBOX.by_name) <= set(times), "Have the caller use the new tool"
        return {f"voice: {name}": sum(each) / len(each) for name, each in times.items()}

    def change(self) -> dict[str, float]:
        return dict(writing.book_move_and_cancel(self.client, self.rows[Service], next(self.callers), self.clock))

    def chat(self) -> dict[str, float]:
        """Milliseconds for each message of the patient with the longest past."""
        pause = partial(self.traveller.shift, timedelta(minutes=11))  # or so many replies would look like a loop
        with web_and_worker(self.clock) as post:
            return dict(writing.converse(self.rows[Chat], self.outside, post, pause))

    def exports(self) -> dict[str, str]:
        records = {f"export_{name}": self.rows[model] for name, model in RECORDS.items()}
        of_people = {name: admin_url(row, "export", row.pk) for name, row in records.items()}
        return {**of_people, "export_clinic": admin_url(Retention, "export_clinic")}

    def bulk(self, name: str) -> dict[str, float]:
        return in_a_child(lambda: self._bulk(name))

    def _bulk(self, name: str) -> dict[str, float]:
        started = self.clock()
        if name == "import":
            imports.measure(IMPORTED_ROWS * self.scale)
        elif name == "backup":
            call_command("backup", settings.DATA_DIR / "backup.zip", stdout=StringIO())
        else:
            response: Any = self.client.post(self.exports()[name], {CLINIC_FIELD: self.clinic.pk})
            assert sum(map(len, response.streaming_content)), name
        return {"seconds": round(self.clock() - started, 2), "peak_mb": imports.peak_mb()}
