"""Bringing a vendor's units, professionals, services and plans over.

A row is found by its id there, or the first time by its name. After that only what changed there is written here, so
what the owner edited stays until the vendor's own value changes.
"""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.utils import timezone

from common.errors import Refusal
from common.text import words_in
from scheduling.backends.ids import KINDS
from scheduling.backends.systems.base import Catalog, Entry, Offer, Vendor
from scheduling.catalog.coverage import lock_catalog
from scheduling.catalog.records import save_location, save_professional
from scheduling.imports.saving.plans import is_private
from scheduling.models import Connector, HealthPlan, Location, Professional, Rate, RemoteRecord, Service
from scheduling.syncing.connection import lock_connection
from tenants.attention import ask_for_attention
from tenants.clinics.revisions import revise
from tenants.models import AttentionKind

TITLES = {"dr", "dra"}
LONGEST_NAME = 120


def bring_catalog(vendor: Vendor) -> None:
    _save(vendor.connector, vendor.catalog())


@transaction.atomic
def _save(connector: Connector, catalog: Catalog) -> None:
    if not lock_connection(connector):
        return
    lock_catalog()
    _bring(Location, catalog.units, save_location)
    # Feegow's clinics often list "Particular" as an insurer. Here that is a visit with no plan.
    plans = _bring(HealthPlan, [each for each in catalog.plans if not is_private(each.values["name"])], HealthPlan.save)
    services = _bring(Service, catalog.services, Service.save)
    usual = {each.id: each.values.get("price") for each in catalog.services}
    for remote_id, link in _bring(Professional, catalog.professionals, _save_within_limit).items():
        if offer := catalog.offers.get(remote_id):
            _bring_offer(link, offer, usual, services, plans)
    connector.notes, connector.catalog_read_at = catalog.notes, timezone.now()
    Connector.objects.filter(pk=connector.pk).update(notes=connector.notes, catalog_read_at=connector.catalog_read_at)
    revise(connector.clinic_id)


def _bring(model: Any, entries: list[Entry], save: Callable[[Any], object]) -> dict[str, RemoteRecord]:
    kind = KINDS[model]
    links = {link.remote_id: link for link in RemoteRecord.objects.exclude(**{kind: None}).select_related(kind)}
    unlinked = {_name_key(row.name): row for row in without_a_link(model).order_by("-pk")}
    listed = {entry.id: _stated(entry) for entry in entries}
    gone: dict[str, Any] = {
        remote_id: {"active": False} for remote_id in links.keys() - listed.keys() if model is not Location
    }
    for remote_id, values in (listed | gone).items():
        link = links.get(remote_id)
        if link is None:
            namesake = unlinked.pop(_name_key(values["name"]), None)
            link = links[remote_id] = RemoteRecord(remote_id=remote_id, **{kind: namesake or model()})
            link.seen = {"name": values["name"]} if namesake else {}
        row = getattr(link, kind)
        if changed := {name: value for name, value in values.items() if link.seen.get(name) != _plain(value)}:
            for name, value in changed.items():
                setattr(row, name, value)
            save(row)
        if changed or link.pk is None:
            link.seen |= {name: _plain(value) for name, value in changed.items()}
            link.save()
    return links


def without_a_link(model: Any) -> Any:
    kind = KINDS[model]
    return model.objects.exclude(pk__in=RemoteRecord.objects.exclude(**{kind: None}).values(kind))


def _stated(entry: Entry) -> dict[str, Any]:
    """What the vendor leaves empty does not empty what the clinic typed here."""
    values = {name: value for name, value in entry.values.items() if value not in (None, "")}
    return values | {"name": values.get("name", entry.id)[:LONGEST_NAME]}


def _plain(value: Any) -> Any:
    return str(value) if isinstance(value, Decimal) else value


def _name_key(name: str) -> str:
    return "".join(word for word in words_in(name) if word not in TITLES)


def _save_within_limit(professional: Professional) -> None:
    """One past the operator's limit comes over switched off, so that their visits are still reminded."""
    try:
        save_professional(professional)
    except Refusal as refusal:
        professional.active = False
        professional.save()
        ask_for_attention(AttentionKind.CHECK_AGENDA, professional, str(refusal))


def _bring_offer(
    link: RemoteRecord,
    offer: Offer,
    usual: dict[str, Decimal | None],
    services: dict[str, RemoteRecord],
    plans: dict[str, RemoteRecord],
) -> None:
    person, was = link.professional, link.seen
    assert person is not None
    now: dict[str, Any] = {
        "services": sorted(offer.prices.keys() & services.keys()),
        "plans": sorted(set(offer.plans) & plans.keys()),
        "prices": {
            code: str(price) for code, price in offer.prices.items() if price and price != usual.get(code, price)
        },
        "units": sorted(offer.units),
    }
    if all(was.get(name) == value for name, value in now.items()):
        return

    def differing(name: str, one: dict[str, Any], other: dict[str, Any], links: dict[str, Any]) -> Iterable[Any]:
        codes = set(one.get(name, [])) - set(other.get(name, []))
        return [links[code].service or links[code].plan for code in sorted(codes) if code in links]

    person.services.add(*differing("services", now, was, services))
    person.services.remove(*differing("services", was, now, services))
    for plan in differing("plans", now, was, plans):
        Rate.objects.update_or_create(professional=person, service=None, plan=plan, defaults={"accepted": True})
    person.rates.filter(service=None, plan__in=differing("plans", was, now, plans)).update(accepted=False)
    person.rates.filter(plan=None, service__in=differing("prices", was, now, services)).delete()
    for code, price in now["prices"].items():
        if price != was.get("prices", {}).get(code):
            own: dict[str, Any] = {"professional": person, "service": services[code].service, "plan": None}
            Rate.objects.update_or_create(**own, defaults={"price": Decimal(price)})
    link.update(seen=was | now)
