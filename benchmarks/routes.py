"""Every address that can be read, from the admin's and the API's own registries."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.db.models import Model
from django.test import Client
from django.urls import URLPattern, reverse
from django.utils import timezone

from agents.api import WebAssistantViewSet
from benchmarks.pages import daily_pages
from channels_app.models import Chat, Contact, Instance, Media
from config.api_urls import operator_router, router
from dashboard.reports.visits import dimensions
from scheduling.calendars.feed import issue_feed
from scheduling.models import Appointment, HealthPlan, Location, Patient, Professional, Series, Service, Trip
from scheduling.web.links import visit_path
from scheduling.web.page import page_path
from tenants.admin.lists import Tabs
from tenants.api.ids import public_id
from tenants.models import Label
from tests.dashboard.rows import paths

Rows = dict[type[Model], Any]
NAME = "jose araujo"
# The parameters without which a route has nothing to answer.
NEEDED = {
    "availability-list": ["service", "from", "to"],
    "trip-availability": ["services", "from", "to"],
    "catalog-export": ["sheet"],
    "document-search": ["q"],
    "ChatViewSet-search": ["q"],
    "operator-usage-list": ["month"],
}


def admin_pages(browser: Client, rows: Rows) -> list[str]:
    of_the_site = [url for url in admin.site.get_urls() if isinstance(url, URLPattern) and url.name]
    found = [reverse(f"admin:{url.name}") for url in of_the_site if not url.pattern.regex.groups]
    own = [path for row in rows.values() for named in (False, True) for path in paths(row, of_the_row=named)]
    agenda = "scheduling/appointment/agenda/"
    own += [*daily_pages(rows[Chat].pk, rows[Patient].pk).values(), f"{agenda}events/?span=week", "reports/?csv"]
    own += [f"reports/?by={name}" for name in dimensions()]
    found += [f"/admin/{path}" for path in own]
    for model in rows:
        found += [*_views_of_the_list(browser, model), *_autocompletes(model)]
    return [*found, issue_feed(rows[Professional])]


def _views_of_the_list(browser: Client, model: type[Model]) -> Iterator[str]:
    """A list's addresses: its search, its second page, every tab, and one choice of every other filter."""
    path = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    listing = (getattr(browser.get(path), "context_data", None) or {}).get("cl")
    if listing is None:
        return
    if listing.search_fields:
        yield f"{path}?{urlencode({'q': NAME})}"
    if listing.multi_page:
        yield f"{path}?p=2"
    for spec in listing.filter_specs:
        choices = islice(spec.choices(listing), 1, None if isinstance(spec, Tabs) else 2)
        yield from (path + choice["query_string"] for choice in choices)


def _autocompletes(model: type[Model]) -> Iterator[str]:
    for field in admin.site.get_model_admin(model).autocomplete_fields:
        query = {"app_label": model._meta.app_label, "model_name": model._meta.model_name, "field_name": field}
        yield from (f"{reverse('admin:autocomplete')}?{urlencode({**query, 'term': term})}" for term in ("", NAME))


def public_pages(rows: Rows) -> list[str]:
    """The booking page's first question and its times, and the pages behind a visit's link."""
    visit = Appointment.objects.filter(service=rows[Service], starts_at__gt=timezone.now() + timedelta(days=2))
    link, chosen = visit_path(visit.earliest("pk")), {"service": rows[Service].pk, "plan": "private"}
    return [page_path(), f"{page_path()}?{urlencode(chosen)}", link, f"{link}/move"]


def api_routes(get: Callable[[str], Any], rows: Rows, phone_line: str) -> Iterator[str]:
    """Each GET, and for a list also its second page and each of its filters."""
    values, file = _filter_values(rows), Media.objects.get()
    ids = {"instance_id": public_id("inst", rows[Instance].pk), "jid": rows[Contact].phone[1:]}
    first_ids: dict[str, Any] = {
        "MessageViewSet": public_id("msg", file.message_id),
        "MediaViewSet": public_id("med", file.pk),
        "TripViewSet": values["trip"],
    }
    urls: list[Any] = [*router.urls, *operator_router.urls]
    for url in urls:
        view, name = url.callback, str(url.name)
        if "get" not in view.actions:
            continue
        known = {**ids, "pk": first_ids.get(view.cls.__name__)}
        known |= {"instance_id": phone_line} if view.cls is WebAssistantViewSet else {}
        path = reverse(name, kwargs={key: known[key] for key in url.pattern.regex.groupindex})
        query = {key: values[key] for key in NEEDED.get(name, [])}
        yield f"{path}?{urlencode(query)}".rstrip("?")
        if view.actions["get"] != "list":
            continue
        page = get(f"{path}?{urlencode(query)}").json()
        first_ids[view.cls.__name__] = next((row.get("id") for row in page["results"]), None)
        if page["next_cursor"]:
            yield f"{path}?{urlencode({**query, 'cursor': page['next_cursor']})}"
        for key in view.cls.filters().fields if view.cls.filters else ():
            yield f"{path}?{urlencode({key: values[key]})}"


def _filter_values(rows: Rows) -> dict[str, Any]:
    """A new filter needs a value here."""
    today = timezone.localdate()
    named: list[Any] = [Patient, Professional, Service, Label, Location]
    return {
        **dict.fromkeys(["updated_since", "answered_since"], f"{today - timedelta(days=7)}T00:00:00Z"),
        "month": f"{today:%Y-%m}",
        "q": "horario",
        "sheet": "services",
        "snoozed": "true",
        "cpf": "529.982.247-25",
        "email": "jose@example.com",
        "plan_card_number": "0088",
        "plan": rows[HealthPlan].pk,
        "services": ",".join(str(each.pk) for each in Service.objects.filter(active=True)[:2]),
        "trip": Trip.objects.create().pk,
        "from": today,
        "to": today + timedelta(days=7),
        "min_unread": 1,
        "phone": rows[Contact].phone,
        "name": "José Araújo",
        "access": "pending",
        "open": "false",
        "kind": "handoff",
        "status": "no_show",
        "external_id": "crm-88",
        "remote_id": "agenda-88",
        "series": Series.objects.create().pk,
        **{model._meta.model_name or "": rows[model].pk for model in named},
    }
