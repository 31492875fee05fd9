"""How long Vapi waits for each tool, in a clinic with 100,000 appointments."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from itertools import count
from statistics import median, quantiles
from time import perf_counter
from typing import Any

from benchmarks.product import throwaway_install

CALLS = 60
WHO = {"patient_name": "Bruna Reis", "birth_date": "1985-02-01"}


class Caller:
    def __init__(
        self,
        client: Any,
        line: dict[str, Any],
        number: int,
        times: dict[str, list[float]],
        clock: Callable[[], float] = perf_counter,
    ) -> None:
        self.client, self.line, self.times, self.clock, self.serials = client, line, times, clock, count()
        self.call = {"id": f"call-{number}", "phoneNumberId": "bench", "customer": {"number": f"+55219{number:08}"}}

    def post(self, label: str, **message: Any) -> Any:
        started, body = self.clock(), {"message": {"call": self.call, **message}}
        response = self.client.post(
            self.line["webhook_url"], body, "application/json", headers=self.line["webhook_headers"]
        )
        self.times[label].append((self.clock() - started) * 1000)
        return response.json()

    def tool(self, name: str, **arguments: Any) -> str:
        listed = [{"id": str(next(self.serials)), "name": name, "arguments": arguments}]
        return self.post(name, type="tool-calls", toolCallList=listed)["results"][0]["result"]

    def agree(self, read_back: str) -> None:
        self.tool("confirm_change", proposal_id=re.findall(r"proposal_id=(\w+)", read_back)[0])

    def book_move_and_cancel(self, day: str, service_id: int) -> None:
        self.post("assistant-request", type="assistant-request")
        self.tool("record_service_intake", patient_name="Bruna Reis", need="uma consulta", service_id=service_id)
        first = re.findall(r"starts_at=(\S+)", self.tool("check_availability", date=day))[0]
        self.agree(self.tool("book_appointment", starts_at=first, **WHO))
        appointment = re.findall(r"appointment_id=(\d+)", self.tool("list_my_visits", **WHO))[0]
        other = re.findall(r"starts_at=(\S+)", self.tool("check_availability", moving_appointment_id=appointment))[-1]
        self.agree(self.tool("reschedule_appointment", starts_at=other))
        self.agree(self.tool("cancel_appointment"))

    def use_the_other_tools(self, day: str, service_id: int) -> None:
        self.tool("record_service_intake", patient_name="Bruna Reis", need="uma consulta", service_id=service_id)
        first = re.findall(r"starts_at=(\S+)", self.tool("check_availability", date=day))[0]
        self.agree(self.tool("book_appointment", starts_at=first, **WHO))
        appointment = re.findall(r"appointment_id=(\d+)", self.tool("list_my_visits", **WHO))[0]
        self.tool("send_deposit_link", appointment_id=appointment)
        self.tool("look_up", query="preço da consulta")
        self.tool("send_map")
        self.tool("join_waitlist", **WHO)
        self.tool("take_message", message="Podem me ligar amanhã?")
        self.tool("raise_alarm", kind="emergency")
        self.post("end-of-call-report", type="end-of-call-report", endedReason="customer-ended-call")


def open_line(api: Any) -> dict[str, Any]:
    return api.post("/v1/instances", {"provider": "vapi", "phone_number_id": "bench"}, "application/json").json()


def run() -> dict[str, Any]:
    with throwaway_install():
        from django.db import connection
        from django.utils import timezone

        from benchmarks.clinics import BusyClinic

        busy = BusyClinic()
        appointments = busy.fill(range(1, 60), 0.5) + busy.fill(range(-660, -1), 0.75)
        line = open_line(busy.api)
        times: dict[str, list[float]] = defaultdict(list)
        for number in range(CALLS + 1):
            day = timezone.localdate() + timedelta(days=2 + number % 20)
            Caller(busy.api, line, number, times if number else defaultdict(list)).book_move_and_cancel(
                str(day), busy.service.pk
            )

        times["all tools"] = [ms for name, each in list(times.items()) if name != "assistant-request" for ms in each]
        figures = {
            name: {"median": round(median(each), 1), "p95": round(quantiles(each, n=20)[-1], 1)}
            for name, each in times.items()
        }
        return {"database": connection.vendor, "appointments": appointments, "ms": figures}
