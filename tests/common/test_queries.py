"""A compiled recipe must be the very SQL that Django would write, for any values."""

import random
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

import psycopg
import pytest
from django.apps import apps
from django.core.exceptions import EmptyResultSet, FieldError
from django.db import connection, transaction
from django.db.models import F, Model, Q, QuerySet
from django.db.models.signals import post_init, pre_init
from django.db.models.sql.compiler import SQLUpdateCompiler
from django.utils import timezone

from channels_app.models import Contact
from common.queries.querysets import RecipeQuerySet
from scheduling.models import Patient, Professional
from tenants.models import Clinic, ClinicOwned
from tenants.scope import clinic_scope

MODELS = [model for model in apps.get_models() if issubclass(model, ClinicOwned)]


def any_value(field, chance):
    number = chance.randrange(1, 30_000)
    kind = (field.target_field if field.is_relation else field).get_internal_type()
    if kind == "BooleanField":
        return number % 2 == 0
    if kind == "DateTimeField":
        return datetime(2026, 1, 1, tzinfo=UTC) + timedelta(minutes=number)
    if kind == "DateField":
        return date(2026, 1, 1) + timedelta(number)
    if kind in ("CharField", "TextField"):
        return f"{number}%' é"
    return number if "Integer" in kind or "Auto" in kind else None


def any_condition(model, shape, values):
    """`shape` chooses the fields and comparisons, and `values` what they are compared with."""
    field = shape.choice(model._meta.concrete_fields)
    name = field.name
    if field.is_relation and shape.random() < 0.5:
        field = shape.choice(field.related_model._meta.concrete_fields)
        name += f"__{field.name}"
    value, lookup = any_value(field, values), shape.choice(["exact", "gt", "lte", "in"])
    if value is None or not type(field).__module__.startswith("django."):
        return Q(**{f"{name}__isnull": shape.random() < 0.5})
    listed = [any_value(field, values) for _ in range(shape.randrange(3))]
    return Q(**{f"{name}__{lookup}": listed if lookup == "in" else value})


def any_query(start, model, shape_seed, values_seed):
    shape, values = random.Random(shape_seed), random.Random(values_seed)
    one, other, third = (any_condition(model, shape, values) for _ in range(3))
    inner = start(model).filter(third).values("pk")
    query = (
        start(model)
        .filter(one | other if shape.random() < 0.5 else one)
        .exclude(other if shape.random() < 0.5 else Q())
    )
    return query.filter(pk__in=inner).select_related("clinic").order_by("-pk")[:5]


def sql_run_by(query):
    """Without asking the database."""
    sent = []

    def note(_execute, sql, parameters, *_rest):
        sent.append((sql, list(parameters)))
        raise EmptyResultSet

    with connection.execute_wrapper(note), suppress(EmptyResultSet):
        list(query)
    return sent


@pytest.mark.django_db
def test_every_model_gets_the_sql_that_django_writes():
    from_recipes = 0
    for number, model in enumerate(MODELS * 3):
        for values in (1, 2):  # the second reuses what the first compiled
            ours = any_query(RecipeQuerySet, model, number, values)
            assert sql_run_by(ours) == sql_run_by(any_query(QuerySet, model, number, values))
            from_recipes += ours.is_a_recipe
    assert from_recipes == len(MODELS) * 6


def test_no_model_needs_the_init_that_reading_a_row_skips():
    assert [model for model in MODELS if model.__init__ is not Model.__init__] == []
    assert [model for model in MODELS if pre_init.has_listeners(model) or post_init.has_listeners(model)] == []


def test_one_compiled_query_keeps_clinics_apart(aurora, rival):
    for each in (aurora, rival, aurora):
        with clinic_scope(each.clinic):
            assert Patient.objects.get(name="Marina Teles") == each.marina
            assert Patient.objects.filter(name="Marina Teles").update(seen_before=True) == 1


def test_an_unusual_call_keeps_the_conditions_before_it(aurora):
    Patient.objects.create(name="Otávio Reis")
    marina = Patient.objects.filter(contact=aurora.marina.contact)
    assert list(marina.filter(name__contains="e")) == list(marina.annotate(twin=F("pk"))) == [aurora.marina]
    assert marina.update(name=F("name")) == marina.count() == 1
    assert not marina.filter(pk=2**70).exists()


def test_a_wrong_call_is_refused_at_once_every_time(aurora):
    for _again in range(2):
        with pytest.raises(FieldError):
            Contact.objects.filter(no_such_field=True)
        with pytest.raises(ValueError, match="expected a number"):
            Contact.objects.filter(pk="one")
        with pytest.raises(ValueError, match="Must be"):
            Patient.objects.filter(contact=aurora.doctor)


def test_a_lock_outside_a_transaction_is_still_refused(aurora):
    with transaction.atomic():
        assert len(Clinic.objects.select_for_update()) == 2
    if connection.features.has_select_for_update:
        with pytest.raises(transaction.TransactionManagementError):
            len(Clinic.objects.select_for_update())


def test_a_part_of_a_time_follows_each_clinics_zone(aurora):
    def hour_in(zone):
        with timezone.override(zone):
            return Patient.objects.values_list("created_at__hour", flat=True).get()

    assert [hour_in("America/Sao_Paulo"), hour_in("Asia/Tokyo")] == [10, 22]


def test_saving_a_row_compiles_nothing_the_second_time(aurora, monkeypatch):
    aurora.doctor.update(name="Dra. Lúcia")
    monkeypatch.delattr(SQLUpdateCompiler, "as_sql")
    aurora.doctor.update(name="Dra. Vera")
    assert Professional.objects.get().name == "Dra. Vera"


def test_a_list_may_be_longer_than_postgresqls_limit_on_parameters(aurora):
    assert Patient.objects.filter(pk__in=range(aurora.marina.pk, aurora.marina.pk + 66_000)).get() == aurora.marina


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL has a pool")
def test_a_connection_that_the_server_dropped_is_not_lent(aurora):
    connection.close()
    with psycopg.connect(**connection.get_connection_params()) as other:
        ours = "datname = current_database() AND pid <> pg_backend_pid()"
        assert other.execute(f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {ours}").fetchall()
    assert Patient.objects.get() == aurora.marina
