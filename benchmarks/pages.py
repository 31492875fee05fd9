"""The admin's daily pages, for a receptionist in a clinic with 100,000 patients and a million messages."""

from datetime import timedelta
from functools import partial
from time import perf_counter, process_time
from typing import Any

from benchmarks.product import milliseconds, throwaway_install

PATIENTS = 100_000
LONG_CHAT = 10_000
RUNS = 5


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
        "conversation": f"{inbox}{chat_id}/change/",
        "conversation_update": f"{inbox}{chat_id}/live/",
        "patient_list": patients,
        "patient_search": f"{patients}?q=jose+araujo",
        "patient_timeline": f"{patients}{patient_id}/change/",
    }


def run() -> dict[str, Any]:
    with throwaway_install():
        from django.db import connection
        from django.test import Client
        from django.utils import timezone

        from benchmarks.chats import fill_inbox
        from benchmarks.clinics import BusyClinic
        from channels_app.models import Message
        from scheduling.models import Appointment
        from tenants.accounts.staff import add_staff_member
        from tenants.models import Role, User
        from tenants.scope import clinic_scope

        busy = BusyClinic(patients=PATIENTS)
        appointments = busy.fill(range(-250, 0), 0.75) + busy.fill(range(31), 0.75)
        with clinic_scope(busy.clinic):
            user = add_staff_member(User(username="paula"), password="a-long-walk-home", role=Role.RECEPTIONIST).user
            Appointment.objects.update(created_at=timezone.now() - timedelta(days=10))
            chat = fill_inbox(user, long_chat=LONG_CHAT)
            Message.objects.filter(pk=chat.messages.earliest("pk").pk).update(text="Tenho uma ressonância")
            patient = chat.contact.patients.get()
            sizes = {"patients": PATIENTS, "messages": Message.objects.count(), "visits": appointments}
        browser = Client(headers={"Host": "127.0.0.1"})
        browser.force_login(user)

        def get(path: str) -> Any:
            response = browser.get(f"/admin/{path}")
            assert response.status_code == 200, path
            return response

        def measure(path: str) -> dict[str, float]:
            queries: list[str] = []

            def count(execute: Any, sql: str, *rest: Any) -> Any:
                queries.append(sql)
                return execute(sql, *rest)

            ms, cpu_ms = (milliseconds(partial(get, path), RUNS, clock) for clock in (perf_counter, process_time))
            with connection.execute_wrapper(count):
                get(path)
            return {"ms": ms, "cpu_ms": cpu_ms, "queries": len(queries)}

        figures = {name: measure(path) for name, path in daily_pages(chat.pk, patient.pk).items()}
        return {"database": connection.vendor, **sizes, "visits_today": get("").context_data["visit_count"], **figures}
