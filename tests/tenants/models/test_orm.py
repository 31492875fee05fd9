"""The managers are Django's own, with scopes, and so is the database backend."""

import copy
import pickle
from datetime import UTC, datetime

import psycopg
import pytest
from django.apps import apps
from django.db import connection
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.db.models.signals import post_init
from django.utils.connection import ConnectionDoesNotExist

from channels_app.models import Contact
from scheduling.models import Patient
from tenants.models import Clinic, ClinicOwned
from tenants.models.compiled import compiled


def test_every_manager_gives_djangos_own_queryset(aurora):
    models = [model for model in apps.get_models() if issubclass(model, ClinicOwned | Clinic)]
    assert {type(manager.all()) for model in models for manager in model._meta.managers} == {QuerySet}


def test_using_names_the_database(aurora):
    with pytest.raises(ConnectionDoesNotExist):
        list(Patient.objects.using("replica"))


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda rows: pickle.loads(pickle.dumps(rows))])
def test_a_used_queryset_can_be_copied(aurora, duplicate):
    patients = Patient.objects.filter(name="Marina Teles")
    assert list(patients) == [aurora.marina]
    assert list(duplicate(patients).all()) == [aurora.marina]


def test_a_new_row_may_take_an_expression(aurora):
    contact = Contact.objects.create(name="Otávio Reis", opted_out_at=Now())
    assert Contact.objects.get(opted_out_at__isnull=False) == contact


def test_no_number_is_special(aurora):
    patient = Patient.objects.create(pk=31_000, name="Otávio Reis")
    query = compiled(lambda other: Patient.objects.filter(pk=31_000).exclude(pk=other))
    assert list(query(aurora.marina.pk)) == list(query.__wrapped__(aurora.marina.pk)) == [patient]


def test_reading_a_row_runs_its_init(aurora):
    read = []

    def note(instance, **_signal):
        read.append(instance)

    post_init.connect(note, Patient)
    Patient.objects.get()
    post_init.disconnect(note, Patient)
    assert read == [aurora.marina]


def test_a_list_may_be_longer_than_postgresqls_limit_on_parameters(aurora):
    assert Patient.objects.filter(pk__in=range(aurora.marina.pk, aurora.marina.pk + 66_000)).get() == aurora.marina


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL has a pool")
def test_a_pool_whose_connections_were_all_dropped_recovers_at_once(aurora):
    connection.close()
    for each in [connection.pool.getconn() for _ in range(connection.pool.max_size)]:
        connection.pool.putconn(each)
    with psycopg.connect(**connection.get_connection_params()) as other:
        ours = "datname = current_database() AND pid <> pg_backend_pid()"
        assert other.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {ours}").fetchall()
    assert Patient.objects.get() == aurora.marina


def test_a_statement_that_runs_again_leaves_an_open_result_alone(aurora):
    statement = "SELECT '100%%', %s UNION ALL SELECT '%%s', %s"
    for first, second in [(1, 2), ("a", "b"), (2**40, None)]:
        with connection.cursor() as outer, connection.cursor() as inner:
            outer.execute(statement, [first, second])
            assert outer.fetchone() == ("100%", first)
            inner.execute(statement, [second, first])
            assert list(inner) == [("100%", second), ("%s", first)]
            assert outer.fetchall() == [("%s", second)]


@pytest.mark.parametrize("moment", ["0001-01-01T00:00Z", "2026-03-10T23:59:59.12-03:00", "9999-12-31T23:59:59.999999Z"])
def test_a_moment_is_read_back_as_it_was_and_in_utc(aurora, moment):
    Contact.objects.update(opted_out_at=(written := datetime.fromisoformat(moment)))
    read = Contact.objects.get().opted_out_at
    assert (read, read.tzinfo) == (written, UTC)
