from tenants.accounts.keys import issue_key
from tenants.models import Clinic, Install, OperatorKey, User
from tests.dashboard.staff import Staff
from tests.helpers import api_calls, error_of
from tests.isolation.routes import all_of, walks
from tests.world import Api


@walks("v1/operator/clinics$", "v1/operator/clinics/(?P<pk>[^/]+)$", "v1/operator/usage$")
def test_only_an_operators_key_reaches_the_operators_routes(aurora, rival, owner):
    before, operator = all_of(rival), Staff(User.objects.create_superuser("operator"))
    for caller in (aurora.api.client, rival.api.client, owner.browser, operator.browser, Api("blo_wrong").client):
        for path in ("clinics", f"clinics/{rival.clinic.pk}", "usage?month=2026-03"):
            for method in ("GET", "POST", "PATCH"):
                answer = caller.generic(method, f"/v1/operator/{path}", '{"suspended": true}', "application/json")
                assert error_of(answer) == (401, "unauthorized"), (method, path)
    assert all_of(rival) == before
    assert Clinic.objects.count() == 2


def test_an_operators_key_reaches_no_clinics_route(aurora):
    operator = Api(issue_key(OperatorKey(name="Billing")))
    for method, path, _ in api_calls(lambda resource: 1):
        assert error_of(operator.send(method, path, {})) == (401, "unauthorized"), (method, path)
    assert operator.client.post("/mcp", "{}", "application/json").status_code == 401


@walks("logo/<slug:digest>.png")
def test_the_logos_address_gives_only_the_logo(client, clock):
    Install.objects.update_or_create(pk=1, defaults={"logo": b"pixels", "logo_digest": "abc"})
    assert client.get("/logo/abc.png").content == b"pixels"
    assert client.get("/logo/other.png").status_code == 404
