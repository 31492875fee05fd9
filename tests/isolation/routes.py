"""Every route of the URL resolver, and the tests that try each from outside its clinic."""

from functools import wraps

from django.apps import apps
from django.core.signals import request_started
from django.db import connection
from django.urls import URLResolver, get_resolver, resolve

from tenants.models import ClinicOwned

WALKED = set()


def every_route(resolver=None, prefix=""):
    """Every route, spelled as `resolve(path).route` spells it."""
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern).removeprefix("^")
        yield from every_route(entry, route) if isinstance(entry, URLResolver) else [route]


def walks(*routes):
    """Marks the test that answers for these routes. It fails unless it requests each of them."""
    WALKED.update(routes)

    def decorate(test):
        @wraps(test)
        def watched(**fixtures):
            requested = set()

            def note(environ, **signal):
                requested.add(resolve(environ["PATH_INFO"]).route)

            request_started.connect(note)
            try:
                test(**fixtures)
            finally:
                request_started.disconnect(note)
            assert set(routes) - requested == set()

        return watched

    return decorate


def all_of(example):
    """The clinic's rows in every table, read past the scope that is being tested."""
    tables = {model._meta.db_table for model in apps.get_models() if issubclass(model, ClinicOwned)}
    with connection.cursor() as cursor:

        def rows(table, column):
            cursor.execute(f'SELECT * FROM "{table}" WHERE {column} = %s ORDER BY id', [example.clinic.pk])
            return cursor.fetchall()

        return {"clinic": rows("tenants_clinic", "id"), **{table: rows(table, "clinic_id") for table in tables}}


def shows_the_rival(response):
    return any(name in response.text for name in ("Zebedeu", "Boreal"))
