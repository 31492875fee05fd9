import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

from django.db import connection, connections

from config.api_urls import router
from scheduling.models import Appointment
from tenants.attention import open_items


def attention():
    """The kinds of the open needs-attention items."""
    return sorted(open_items().values_list("kind", flat=True))


def item_about(subject):
    """The one open needs-attention item about `subject`."""
    return open_items(subject).get()


def booked():
    """The start of each visit that stands."""
    return [appointment.starts_at for appointment in Appointment.objects.order_by("starts_at") if appointment.is_active]


def times_in(offer):
    """Each numbered time of an offer, in full: "1. Quinta-feira, 12 de março, às 15h"."""
    days = re.findall(r"^\*(.+)\*\n((?:\d.*\n?)+)", offer, flags=re.MULTILINE)
    return [line.replace(" ", f" {day}, às ", 1) for day, lines in days for line in lines.splitlines()]


def error_of(response):
    return response.status_code, response.json()["error"]["code"]


def message_of(response):
    return response.json()["error"]["message"]


def race(*actions):
    """Start all at the same instant, each on its own thread and connection, and return their results."""
    barrier = Barrier(len(actions))

    def run(action):
        barrier.wait()
        try:
            return action()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))


@contextmanager
def count_queries():
    """Collects each statement. Django's own capture is emptied by every request, so it cannot span one."""
    statements = []

    def note(execute, sql, *rest):
        statements.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield statements


def api_calls(ids):
    """Every method of every route, with its path filled in from `ids`."""
    for route in router.urls:
        template = str(route.pattern).strip("^$")
        path = re.sub(r"([\w-]+)/\(\?P<\w+>[^)]*\)", lambda part: f"{part[1]}/{ids(part[1])}", template)
        for method in list(route.callback.actions):
            if method != "head":
                yield method.upper(), path, "(?P" in template
