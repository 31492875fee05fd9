"""Which plans cover which services, and with whom."""

import random
from decimal import Decimal
from itertools import product

from scheduling.availability import rules
from scheduling.availability.need import Need
from scheduling.catalog.coverage import cover
from scheduling.models import Coverage, Rate
from scheduling.payments.pricing import price_of
from tests.clinic_day.people import colleague, plan, post_appointment, service
from tests.clock import march
from tests.helpers import message_of


def test_a_new_professional_is_covered_with_no_further_row(aurora):
    unimed = plan("Unimed")
    cover(aurora.service, unimed, Decimal(30))
    caio = colleague("Dr. Caio", aurora.service)
    assert (
        post_appointment(aurora, march(12, 15), professional=caio.pk, health_plan=unimed.pk).json()["price"] == "30.00"
    )


def test_a_professional_may_decline_a_covered_plan(aurora):
    unimed = plan("Unimed")
    cover(aurora.service, unimed)
    Rate.objects.create(professional=aurora.doctor, plan=unimed, accepted=False)
    assert "does not take Unimed" in message_of(post_appointment(aurora, march(12, 15), health_plan=unimed.pk))


def test_a_private_first_visit_has_its_own_price(aurora):
    aurora.service.update(price=250, first_visit_price=320)
    assert post_appointment(aurora, march(12, 15)).json()["price"] == "320.00"
    assert post_appointment(aurora, march(13, 15)).json()["price"] == "250.00"


def test_the_most_specific_row_decides_who_takes_a_plan_and_at_what_price(aurora):
    chance = random.Random(20)
    people = [aurora.doctor, colleague("Dr. Caio"), colleague("Dra. Lia")]
    offers = {aurora.service: [aurora.doctor]}
    for name in "ABCD":
        offering = chance.sample(people, 2)
        offers[service(name, *offering)] = offering
    plans, prices = [plan(name) for name in "PQRST"], [None, 10, 20]
    plans[0].update(active=False)
    general = {key: chance.choice(prices) for key in product(offers, plans) if chance.random() < 0.3}
    own = {
        key: (chance.random() < 0.4, chance.choice(prices))
        for key in product(people, [None, *offers], plans)
        if chance.random() < 0.3
    }
    Coverage.objects.bulk_create(
        Coverage(service=what, plan=payer, price=general[what, payer]) for what, payer in general
    )
    Rate.objects.bulk_create(
        Rate(professional=who, service=what, plan=payer, accepted=accepted, price=price)
        for (who, what, payer), (accepted, price) in own.items()
    )
    taken = {}
    for what, payer in product(offers, plans[1:]):
        for who in offers[what]:
            accepted, price = own.get((who, what, payer)) or own.get(
                (who, None, payer), ((what, payer) in general, None)
            )
            if accepted:
                taken[who, what, payer] = price or general.get((what, payer))
    for what, payer in product(offers, plans):
        assert set(rules.candidates(Need(what, plan=payer))) == {key[0] for key in taken if key[1:] == (what, payer)}
    assert {key: price_of(Need(key[1], plan=key[2]), key[0]) for key in taken} == taken
    for who, what in product([None, *people], [None, *offers]):
        expected = {key[2] for key in taken if who in (None, key[0]) and what in (None, key[1])}
        assert set(rules.plans_taken(what, who)) == expected
    for payer in plans:
        assert set(rules.services_covered(payer)) == {key[1] for key in taken if key[2] == payer}
