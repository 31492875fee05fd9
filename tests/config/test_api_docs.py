from django.core.management import call_command

from tests.helpers import error_of


def test_the_schema_is_valid_and_served_with_its_docs_page(client, clock, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    paths = client.get("/v1/schema", {"format": "json"}).json()["paths"]
    assert "201" in paths["/v1/appointments"]["post"]["responses"]
    assert "/static/drf_spectacular_sidecar/" in client.get("/v1/docs").text


def test_an_unknown_route_gets_the_error_shape(api):
    assert error_of(api.post("appointments/", {})) == (404, "not_found")
