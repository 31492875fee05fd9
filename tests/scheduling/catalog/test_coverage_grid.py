"""Coverage as the owner edits it, and as the API does."""

import re

import pytest

from scheduling.availability.rules import providers_of
from scheduling.catalog.coverage import cover
from scheduling.models import Coverage, Rate
from tests.clinic_day.people import colleague, plan, service
from tests.dashboard.staff import Forms, Staff, hire, words
from tests.helpers import error_of


class GridPage:
    def __init__(self, user, query=""):
        self.staff, self.query = Staff(user), query
        self.html = self.staff.browser.get(f"/admin/scheduling/coverage/?{query}").text

    def _post(self, form, **fields):
        without_the_grid = re.sub(r"<table>.*</table>", "", self.html, flags=re.DOTALL)
        sent = {**Forms(without_the_grid).by_id[form], **fields}
        return words(self.staff.post(f"scheduling/coverage/save/?{self.query}", sent))

    def tick(self, *cells):
        return self._post("ticks_form", ticks=" ".join(f"{what.pk}:{payer.pk}:{on}" for what, payer, on in cells))

    def in_bulk(self, action, payer, **fields):
        return self._post("bulk_form", action=action, plan=payer.pk, **fields)


@pytest.fixture
def scan(aurora):
    return service("Ultrassom pélvico", aurora.doctor, category="Ultrassom", other_names="USG pelve", code="40901181")


def covered():
    return set(Coverage.objects.values_list("service__name", "plan__name", "price"))


def test_a_stale_page_saves_only_its_own_ticks(aurora, scan):
    unimed, amil = plan("Unimed"), plan("Amil")
    page = GridPage(aurora.owner)
    cover(scan, amil)
    cover(scan, unimed, 30)
    page.tick((scan, unimed, 1), (aurora.service, unimed, 1))
    assert covered() == {(scan.name, "Amil", None), (scan.name, "Unimed", 30), ("Consulta", "Unimed", None)}


def test_a_bulk_action_reaches_what_the_filter_leaves_and_not_from_a_stale_page(aurora, scan):
    unimed, amil = plan("Unimed"), plan("Amil")
    stale = GridPage(aurora.owner)
    GridPage(aurora.owner, "category=Ultrassom").in_bulk("cover", unimed)
    GridPage(aurora.owner).in_bulk("price", unimed, price="35,50")
    assert "changed while your page was open" in stale.in_bulk("uncover", unimed)
    cover(aurora.service, amil)
    GridPage(aurora.owner).in_bulk("copy", amil, source=unimed.pk)
    assert covered() == {(scan.name, "Unimed", 35.5), (scan.name, "Amil", 35.5)}


def test_a_professionals_ticks_are_exceptions_that_go_when_they_match_the_clinic(aurora, scan):
    unimed, caio = plan("Unimed"), colleague("Dr. Caio", scan, aurora.service)
    cover(scan, unimed)
    his = f"professional={caio.pk}"
    GridPage(aurora.owner, his).tick((scan, unimed, 0), (aurora.service, unimed, 1))
    assert [list(providers_of(each, unimed)) for each in (scan, aurora.service)] == [[aurora.doctor], [caio]]
    assert GridPage(aurora.owner).html.count('title="Exception: Dr. Caio"') == 2
    GridPage(aurora.owner, his).tick((scan, unimed, 1), (aurora.service, unimed, 0))
    assert not Rate.objects.exists()
    GridPage(aurora.owner, his).in_bulk("uncover", unimed)
    assert list(Rate.objects.values_list("service", "accepted")) == [(None, False)]
    GridPage(aurora.owner, his).in_bulk("reset", unimed)
    assert not Rate.objects.exists()


def test_ticks_for_a_professional_who_has_left_are_not_made_the_clinics(aurora, scan):
    unimed = plan("Unimed")
    page = GridPage(aurora.owner, f"professional={aurora.doctor.pk}")
    aurora.doctor.update(active=False)
    assert "changed while your page was open" in page.tick((scan, unimed, 1))
    assert covered() == set()


def test_another_clinics_service_cannot_be_ticked(aurora, rival):
    unimed = plan("Unimed")
    assert "has been removed" in GridPage(aurora.owner).tick((rival.service, unimed, 1))
    body = {"services": [rival.service.pk], "plans": [unimed.pk], "covered": True}
    assert aurora.api.post("coverage/bulk", body).status_code == 404


def test_a_receptionist_reads_the_grid(aurora, scan):
    cover(scan, plan("Unimed"))
    assert "checked disabled" in GridPage(hire(aurora, "paula").user).html


@pytest.mark.parametrize("text", ["pelvico", "usg", "40901181"])
@pytest.mark.parametrize("path", ["scheduling/service/", "scheduling/coverage/"])
def test_a_service_is_found_by_any_of_its_names(aurora, scan, path, text):
    plan("Unimed")
    page = Staff(aurora.owner).read(path, q=text)
    assert scan.name in page
    assert "Consulta" not in page


def test_the_api_edits_coverage_singly_and_in_bulk(aurora, api, scan):
    unimed = plan("Unimed")
    body = {"service": scan.pk, "plan": unimed.pk, "price": "20"}
    made = api.post("coverage", body).json()
    assert error_of(api.post("coverage", body))[0] == 409
    both = {"services": [scan.pk, aurora.service.pk], "plans": [unimed.pk], "covered": True}
    assert api.post("coverage/bulk", both).json() == {"changed": 1}
    assert api.get("coverage", service=scan.pk).json()["results"] == [made]
    api.delete(f"coverage/{made['id']}")
    assert covered() == {("Consulta", "Unimed", None)}


def test_the_api_previews_imports_and_exports_sheets(api):
    sheet = "Exame;Convênio;Preço\nConsulta;Amil;20\nEco;Amil;"
    preview = api.post("catalog/import", {"csv": sheet, "preview": True}).json()
    assert [(row["line"], bool(row["problem"])) for row in preview["rows"]] == [(2, False), (3, True)]
    assert covered() == set()
    api.post("catalog/import", {"csv": sheet})
    assert covered() == {("Consulta", "Amil", 20)}
    assert api.post("catalog/import", {"csv": api.get("catalog/export", sheet="rates").text}).json()["known"] == 1
    assert error_of(api.post("catalog/import", {"base64": "é"}))[0] == 400
