from importlib import import_module
from pathlib import Path

from django.urls import resolve

from tests.dashboard.rows import every_path
from tests.helpers import api_calls
from tests.isolation.routes import WALKED, all_of, every_route, shows_the_rival, walks


def test_no_route_is_left_out_of_the_walks(ours):
    """A model's admin page and an API route are walked unasked. Any other needs a test marked with `@walks`."""
    for file in Path(__file__).parent.glob("test_*.py"):
        import_module(f"tests.isolation.{file.stem}")
    of_the_admin = [f"/admin/{path}" for path in every_path(ours)]  # in tests/dashboard/test_isolation.py
    of_the_api = [f"/v1/{path}" for _method, path, _ in api_calls(lambda resource: 1)]  # and in tests/tenants/
    reached = {resolve(path).route for path in of_the_admin + of_the_api}
    assert set(every_route()) - reached - WALKED == set()


@walks("", "healthz", "readyz", "i18n/setlang/", "v1/", "v1/docs", "v1/schema")
def test_the_public_addresses_say_nothing_of_any_clinic(client, rival):
    before = all_of(rival)
    statuses = {"": 302, "healthz": 200, "readyz": 200, "i18n/setlang/": 302, "v1/nothing": 404, "v1/docs": 200}
    for path, status in {**statuses, "v1/schema": 200}.items():
        page = client.get(f"/{path}", {"_clinic": rival.clinic.pk})
        assert (page.status_code, shows_the_rival(page)) == (status, False), path
    assert all_of(rival) == before


@walks("metrics")
def test_only_the_operators_token_reads_the_metrics_and_they_name_no_clinic(client, owner, aurora, theirs, settings):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = "for-prometheus"
    assert [who.get("/metrics").status_code for who in (client, owner.browser, aurora.api.client)] == [401] * 3
    page = client.get("/metrics", headers={"Authorization": "Bearer for-prometheus"})
    assert "balcao_attention_open" in page.text
    assert not shows_the_rival(page)
