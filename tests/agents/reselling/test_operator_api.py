from decimal import Decimal

import pytest

from agents.models import ModelUsage
from tenants.accounts.keys import issue_key
from tenants.models import AttentionItem, AttentionKind, Clinic, OperatorKey
from tests.dashboard.staff import secret_in
from tests.helpers import error_of, message_of
from tests.world import Api

SUL = {"name": "Clínica Sul", "timezone": "America/Manaus", "preset": "dental", "max_staff": 3}


def test_a_key_is_shown_once_and_works_until_it_is_revoked(operator):
    secret = secret_in(operator.submit("tenants/operatorkey/add/", name="Billing"))
    assert Api(secret).get("operator/clinics").status_code == 200
    assert secret not in str(OperatorKey.objects.values())
    operator.press(f"tenants/operatorkey/{OperatorKey.objects.get().pk}/revoke/")
    assert Api(secret).get("operator/clinics").status_code == 401


def test_a_retried_creation_makes_one_clinic_that_is_ready_to_use(billing):
    first, again = (billing.post("operator/clinics", SUL, Idempotency_Key="order-1") for _ in range(2))
    assert first.status_code == 201
    assert again.json() == first.json()
    assert Clinic.objects.get().max_staff == 3
    assert Api(first.json()["api_key"]).get("services").json()["results"] != []
    assert "api_key" not in billing.get(f"operator/clinics/{first.json()['id']}").json()
    assert billing.post("operator/clinics", {"name": "Outra"}, Idempotency_Key="order-1").status_code == 409


@pytest.mark.parametrize("field", ["timezone", "preset", "max_staff", "colour"])
def test_a_wrong_field_is_named_and_no_clinic_is_made(billing, field):
    assert message_of(billing.post("operator/clinics", {**SUL, field: "wrong"})).startswith(field)
    assert not Clinic.objects.exists()


def test_a_suspended_clinics_key_only_reads_until_it_is_resumed(billing, aurora):
    path = f"operator/clinics/{aurora.clinic.pk}"
    billing.patch(path, {**billing.get(path).json(), "suspended": True})
    assert error_of(aurora.api.post("labels", {"name": "VIP"})) == (403, "forbidden")
    billing.patch(path, {"suspended": False})
    assert aurora.api.post("labels", {"name": "VIP"}).status_code == 201
    assert message_of(billing.patch(path, {"name": "Outra"})).startswith("name")


def test_a_lower_allowance_is_weighed_at_once(billing, aurora):
    ModelUsage.objects.create(input_tokens=1, cached_tokens=0, output_tokens=1, duration_ms=1, cost=Decimal(6))
    assert billing.patch(f"operator/clinics/{aurora.clinic.pk}", {"model_allowance": "5"}).status_code == 200
    assert AttentionItem.objects.filter(kind=AttentionKind.BUDGET_SPENT).exists()


def test_a_key_that_only_reads_suspends_nobody(aurora):
    reader = Api(issue_key(OperatorKey(name="Reader", can_write=False)))
    assert error_of(reader.patch(f"operator/clinics/{aurora.clinic.pk}", {"suspended": True})) == (403, "forbidden")


@pytest.mark.parametrize(("path", "query"), [("clinics", {}), ("usage", {"month": "2026-03"})])
def test_the_lists_page(billing, aurora, path, query):
    first = billing.get(f"operator/{path}", limit=1, **query).json()
    second = billing.get(f"operator/{path}", limit=1, cursor=first["next_cursor"], **query).json()
    assert [row["name"] for row in first["results"] + second["results"]] == ["Clínica Boreal", "Clínica Aurora"]
    assert second["next_cursor"] is None
