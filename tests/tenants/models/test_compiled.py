"""A compiled query gives the plain ORM's rows, and never another clinic's."""

import random
import sys
from contextlib import nullcontext
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest
from django.db import DatabaseError, transaction
from django.db.models import Model, QuerySet
from django.urls import get_resolver
from django_scopes import ScopeError

from agents.models import Assistant, ModelOutage, Question, ToolSteps
from channels_app.models import (
    AgentHook,
    Chat,
    Contact,
    ContactAlias,
    ErasedOptOut,
    Instance,
    Media,
    Message,
    Silence,
    StaffPhone,
)
from config.celery import app
from scheduling.models import (
    Appointment,
    BusyTime,
    Connector,
    Coverage,
    HealthPlan,
    Holiday,
    LinkedCalendar,
    Location,
    Patient,
    Policy,
    Professional,
    Rate,
    Reminder,
    Reservation,
    Resource,
    Service,
    TimeOff,
    WorkingHours,
)
from tenants.models import Label, Membership, Webhook
from tenants.models.compiled import compiled
from tenants.scope import all_clinics, clinic_scope, current_clinic
from tests.clock import outside_any_scope
from tests.tenants.models.random_rows import POOLS, random_clinics

MODELS = [
    *(Label, Membership, Webhook, Instance, AgentHook, Contact, ContactAlias, StaffPhone, Chat, Silence, Message),
    *(Media, ErasedOptOut, ModelOutage, Policy),
    *(Assistant, Question, ToolSteps, Location, HealthPlan, Resource, Service, Professional, Rate, WorkingHours),
    *(Coverage, Holiday, TimeOff, Patient, Appointment, Reservation, Connector, LinkedCalendar, BusyTime),
    Reminder,
]
ACROSS_CLINICS = {"channels_app.inbound.webhook._instance", "tenants.work.clinic_tasks._clinic"}
# Each query is compared for its first draws, and then for draws that find rows, until enough have.
FIRST_DRAWS, DRAWS_WITH_ROWS, MOST_DRAWS = 6, 4, 5000


@compiled
def patients_named(name: str) -> QuerySet[Patient]:
    return Patient.objects.filter(name=name)


def every_compiled_query():
    get_resolver().check()
    app.loader.import_default_modules()
    return {
        f"{value.__module__}.{value.__name__}": value
        for name, module in sorted(sys.modules.items())
        if name.startswith(("agents.", "channels_app.", "scheduling.", "tenants."))
        for value in vars(module).values()
        if type(value) is type(patients_named) and value.__code__ is patients_named.__code__
    }


def draw(annotation, chance):
    if get_origin(annotation) is UnionType:
        return draw(chance.choice(get_args(annotation)), chance)
    if get_origin(annotation) in (list, set):
        return get_origin(annotation)(draw(*get_args(annotation), chance) for _ in range(chance.randrange(5)))
    return None if annotation is NoneType else chance.choice(POOLS[annotation])


def contents(row, seen=()):
    """Its loaded fields and annotations, and those of the rows that were read along with it."""
    if not isinstance(row, Model):
        return row
    related = {name: contents(each, (*seen, row)) for name, each in row._state.fields_cache.items() if each not in seen}
    return {**vars(row), "_state": (type(row), row._state.db, row._state.adding), "related": related}


def compare(query, arguments):
    plain = query.__wrapped__(**arguments)
    ours, theirs = [contents(row) for row in query(**arguments)], [contents(row) for row in plain.all()]
    assert ours == theirs if plain.ordered else sorted(ours, key=repr) == sorted(theirs, key=repr), arguments
    assert contents(query(**arguments).first()) == contents(plain.first()), arguments


@pytest.mark.django_db
def test_every_compiled_query_gives_the_rows_of_the_plain_orm(subtests):
    chance = random.Random(1)
    clinics, queries = random_clinics(MODELS, chance), every_compiled_query()
    assert {name for name, query in queries.items() if query().shape.across_clinics} == ACROSS_CLINICS
    for name, query in queries.items():
        hints = {argument: kind for argument, kind in get_type_hints(query).items() if argument != "return"}
        with subtests.test(name):
            with_rows = 0
            for draws in range(MOST_DRAWS):
                arguments = {argument: draw(kind, chance) for argument, kind in hints.items()}
                with clinic_scope(clinics[draws % 3]), all_clinics() if name in ACROSS_CLINICS else nullcontext():
                    has_rows = bool(list(query(**arguments)))
                    if has_rows or draws < FIRST_DRAWS:
                        compare(query, arguments)
                with_rows += has_rows
                if with_rows >= DRAWS_WITH_ROWS and draws >= FIRST_DRAWS:
                    break
            assert with_rows >= DRAWS_WITH_ROWS, "The random rows never match. Add its model to MODELS."


@pytest.mark.django_db
def test_a_compiled_write_stores_what_the_plain_orm_stores():
    chance = random.Random(2)
    with clinic_scope(random_clinics(MODELS, chance)[0]):
        for model in (Instance, Chat, Message, Question):
            for row in model.objects.all():
                values = {field.attname: getattr(row, field.attname) for field in model._meta.concrete_fields}
                del values["id"], values["clinic_id"]
                row.update_compiled(**values)
                assert stored(model.objects.get(pk=row.pk)) == stored(row)
                row.delete()
                copy = model(**values)
                with transaction.atomic():
                    copy.insert_compiled()
                assert stored(model.objects.get(pk=copy.pk)) == stored(copy)


def stored(row):
    return {field.name: field.value_from_object(row) for field in row._meta.concrete_fields}


def test_the_clinic_is_the_one_in_scope_when_the_query_runs(aurora, rival):
    query = patients_named("Marina Teles")
    assert list(query) == [aurora.marina]
    with clinic_scope(rival.clinic):
        assert list(query) == [rival.marina]
        assert query.update(seen_before=True) == 1
    assert not Patient.objects.get().seen_before


@pytest.mark.parametrize("use", [list, lambda query: query.first(), lambda query: query.update(seen_before=True)])
@pytest.mark.parametrize("reach", [nullcontext, all_clinics])
def test_a_compiled_query_does_not_run_without_a_clinic(aurora, use, reach):
    def run():
        with reach():
            use(patients_named("Marina Teles"))

    run()
    with pytest.raises(ScopeError):
        outside_any_scope(run)


def test_a_query_that_goes_round_the_scope_is_refused(aurora):
    with pytest.raises(ScopeError, match="scoped manager"):
        list(compiled(lambda: QuerySet(Patient))())


def test_a_query_cannot_keep_the_clinic_that_first_ran_it(aurora):
    with pytest.raises(AttributeError):
        list(compiled(lambda: Patient.objects.filter(clinic=current_clinic().pk))())


def test_an_argument_that_is_a_row_is_refused(aurora):
    with pytest.raises(TypeError, match="not Patient"):
        patients_named(aurora.marina)


def test_a_compiled_write_refuses_another_clinics_row(whatsapp, rival):
    with clinic_scope(rival.clinic):
        with pytest.raises(ScopeError):
            whatsapp.instance.update_compiled(problem="x")
        with pytest.raises(ScopeError):
            Chat(instance=whatsapp.instance, contact=rival.marina.contact).insert_compiled()


def test_a_compiled_write_is_refused_where_the_audit_trail_would_miss_it(aurora):
    with pytest.raises(TypeError, match="listens"):
        aurora.marina.update_compiled(name="Marina Reis")
    with pytest.raises(TypeError, match="listens"):
        Patient(name="Otávio Reis").insert_compiled()


def test_updating_a_row_that_is_gone_fails(whatsapp):
    Instance.objects.all().delete()
    with pytest.raises(DatabaseError, match="no longer exists"):
        whatsapp.instance.update_compiled(problem="x")


def test_a_lock_outside_a_transaction_is_refused(aurora):
    with pytest.raises(transaction.TransactionManagementError):
        list(compiled(lambda: Patient.objects.select_for_update())())
