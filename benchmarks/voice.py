"""How long Vapi waits for each tool, in a clinic with 100,000 appointments."""

import re
from collections import defaultdict
from datetime import timedelta
from itertools import count
from statistics import median, quantiles
from time import perf_counter
from typing import Any

from benchmarks.product import throwaway_install

CALLS = 60


class Caller:
    def __init__(self, client: Any, line: dict[str, Any], number: int, times: dict[str, list[float]]) -> None:
        self.client, self.line, self.times, self.serials = client, line, times, count()
        self.call = {"id": f"call-{number}", "phoneNumberId": "bench", "customer": {"number": f"+55219{number:08}"}}

    def post(self, label: str, **message: Any) -> Any:
        started, body = perf_counter(), {"message": {"call": self.call, **message}}
        response = self.client.post(
            self.line["webhook_url"], body, "application/json", headers=self.line["webhook_headers"]
        )
        self.times[label].append((perf_counter() - started) * 1000)
        return response.json()

    def tool(self, name: str, **arguments: Any) -> str:
        listed = [{"id": str(next(self.serials)), "name": name, "arguments": arguments}]
        return self.post(name, type="tool-calls", toolCallList=listed)["results"][0]["result"]

    def agree(self, read_back: str) -> None:
        self.tool("confirm_change", proposal_id=re.findall(r"proposal_id=(\w+)", read_back)[0])

    def book_move_and_cancel(self, day: str) -> None:
        who = {"patient_name": "Bruna Reis", "birth_date": "1985-02-01"}
        self.post("assistant-request", type="assistant-request")
        self.tool("record_service_intake", patient_name="Bruna Reis", need="uma consulta")
        first = re.findall(r"starts_at=(\S+)", self.tool("check_availability", date=day))[0]
        self.agree(self.tool("book_appointment", starts_at=first, **who))
        visit = re.findall(r"appointment_id=(\d+)", self.tool("list_my_visits", **who))[0]
        other = re.findall(r"starts_at=(\S+)", self.tool("check_availability", moving_appointment_id=visit))[-1]
        self.agree(self.tool("reschedule_appointment", starts_at=other))
        self.agree(self.tool("cancel_appointment"))


def run() -> dict[str, Any]:
    with throwaway_install():
        from django.db import connection
        from django.utils import timezone

        from benchmarks.clinics import BusyClinic

        busy = BusyClinic()
        visits = busy.fill(range(1, 60), 0.5) + busy.fill(range(-660, -1), 0.75)
        line = busy.api.post(
            "/v1/instances", {"provider": "vapi", "phone_number_id": "bench"}, "application/json"
        ).json()
        times: dict[str, list[float]] = defaultdict(list)
        for number in range(CALLS + 1):
            day = timezone.localdate() + timedelta(days=2 + number % 20)
            Caller(busy.api, line, number, times if number else defaultdict(list)).book_move_and_cancel(str(day))

        times["all tools"] = [ms for name, each in list(times.items()) if name != "assistant-request" for ms in each]
        figures = {
            name: {"median": round(median(each), 1), "p95": round(quantiles(each, n=20)[-1], 1)}
            for name, each in times.items()
        }
        return {"database": connection.vendor, "appointments": visits, "ms": figures}
