"""Seeded rows for several clinics. Every value comes from a small pool, so a random argument often matches one."""

from contextlib import suppress
from datetime import date, datetime, time, timedelta
from random import Random

from django.db import IntegrityError, transaction

from tenants.models import Clinic, User
from tenants.scope import clinic_scope
from tests.clock import START

ZONES = ["America/Sao_Paulo", "Asia/Tokyo", "Europe/Lisbon"]
# Each table uses these ids, which no sequence has reached. Each clinic has every third one.
IDS = range(10**6, 10**6 + 36)
POOLS = {
    int: IDS,
    bool: [True, False],
    str: ["a", "%'é", "31000"],
    datetime: [START + timedelta(hours=hours) for hours in (-20, 0, 1, 30)],
    date: [START.date() + timedelta(days) for days in range(3)],
}
BY_FIELD_TYPE = {
    "BooleanField": POOLS[bool],
    "CharField": POOLS[str],
    "TextField": POOLS[str],
    "DateTimeField": POOLS[datetime],
    "DateField": POOLS[date],
    "TimeField": [time(9), time(12)],
    "PositiveSmallIntegerField": [1, 2],
    "PositiveIntegerField": [1, 2],
}


def random_clinics(models, chance):
    """Three clinics with rows of `models`, which come after those that they point at."""
    clinics = [Clinic.objects.create(pk=pk, name="Aurora", timezone=zone) for pk, zone in zip(IDS, ZONES, strict=False)]
    seed = chance.random()
    for start, clinic in enumerate(clinics):
        ids = IDS[start :: len(clinics)]
        made = {Clinic: [clinic], User: [User.objects.create(username=f"user{pk}") for pk in ids]}
        with clinic_scope(clinic):
            for model in models:
                for pk in ids:
                    with suppress(IntegrityError), transaction.atomic():
                        made.setdefault(model, []).append(_random_row(model, pk, made, seed))
    return clinics


def _random_row(model, pk, made, seed):
    """Each field has draws of its own, so that adding one to a model leaves every other value as it was."""
    row = model(pk=pk)
    for field in model._meta.concrete_fields:
        if pool := _pool_of(field, made):
            chance = Random(f"{seed} {field} {pk}")
            setattr(row, field.name, None if field.null and chance.random() < 0.3 else chance.choice(pool))
    row.save(force_insert=True)
    for field in model._meta.many_to_many:
        getattr(row, field.name).set(Random(f"{seed} {field} {pk}").choices(made[field.related_model], k=3))
    return row


def _pool_of(field, made):
    if field.is_relation:
        return made.get(field.related_model)
    if field.get_internal_type() == "JSONField" and not field.has_default():
        return [{"a": 1}, [2]]
    if field.choices:
        return [value for value, _label in field.choices]
    return BY_FIELD_TYPE.get(field.get_internal_type()) if type(field).__module__.startswith("django.") else None
