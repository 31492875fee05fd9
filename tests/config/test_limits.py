"""Small forms of what `bin/bench limits` and `bin/bench wide` try at full size."""

import pytest
from django.db import connection

from benchmarks.limits.sheets import workbook
from common.errors import Refusal
from scheduling.imports.reading.sheets import sheets_of
from scheduling.models import Patient
from tenants import tasks
from tenants.work import statistics
from tests.dashboard.staff import Staff
from tests.helpers import count_queries, message_of


def test_a_long_list_is_refused_before_its_items_are_looked_up(aurora):
    with count_queries() as statements:
        answer = aurora.api.post("professionals", {"name": "Dr. Rui", "services": [aurora.service.pk] * 2001})
    assert answer.status_code == 400
    assert len(statements) < 10


def test_a_crowded_body_or_query_is_refused(aurora, whatsapp):
    crowded = aurora.api.post(f"instances/inst_{whatsapp.instance.pk}/messages", {"a": [{}] * 500_001})
    assert "more than 1000000" in message_of(crowded)
    assert aurora.api.client.get("/v1/patients?" + "a&" * 1001).status_code == 400


def test_a_workbook_with_a_huge_row_is_refused(monkeypatch):
    monkeypatch.setattr("scheduling.imports.reading.packing.MAX_STREAMED_BYTES", 100_000)
    with pytest.raises(Refusal, match=r"too large|grande"):
        sheets_of(workbook("sheet1", b"</sheetData>", b"<row>%s</row>" % (b"<c/>" * 100_000)))


def test_a_search_stops_counting_and_later_pages_count_on(aurora):
    Patient.objects.bulk_create(Patient(name="Inês Lima") for _ in range(260))
    owner = Staff(aurora.owner)
    assert "Total: 250+" in owner.read("privacy/patientrecord/", q="ines")
    assert "Total: 260" in (last := owner.read("privacy/patientrecord/", q="ines", p=6))
    assert "260+" not in last
    field = {"app_label": "scheduling", "model_name": "appointment", "field_name": "patient", "term": "ines"}
    assert [owner.get("autocomplete/", **field, page=page).json()["pagination"]["more"] for page in (12, 13)] == [
        True,
        False,
    ]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL does it by itself")
def test_the_hourly_tidy_up_tells_sqlite_about_its_tables(aurora, monkeypatch):
    monkeypatch.setattr(statistics, "WORTH_IT_BYTES", 0)
    tasks.tidy_up()
    with connection.cursor() as cursor:
        cursor.execute("SELECT tbl FROM sqlite_stat1")
        assert ("scheduling_patient",) in cursor.fetchall()
        cursor.execute("DROP TABLE sqlite_stat1")
