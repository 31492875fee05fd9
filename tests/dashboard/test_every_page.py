import pytest
from django.contrib.contenttypes.models import ContentType

from channels_app.models import Chat
from privacy.models import AuditEntry
from tenants.models import Membership
from tests.dashboard.rows import fill, own_pages, say
from tests.dashboard.staff import Forms, Staff, words
from tests.helpers import count_queries
from tests.world import make_clinic


def test_more_rows_take_no_more_queries(operator, aurora):
    rows = fill(aurora, "Amanda")
    fill(aurora, "Bruno")  # Django leaves out a filter that has one choice

    def queries(paths):
        """The number of queries of each page that opens."""
        counts = {}
        for path in paths:
            AuditEntry.objects.filter(action="opened").delete()  # so that each is a first look
            with count_queries() as statements:
                if operator.browser.get(f"/admin/{path}").status_code == 200:
                    counts[path] = len(statements)
        return counts

    ContentType.objects.get_for_models(*rows, for_concrete_models=False)  # or only the first visit would fetch them
    before = queries(path for path in own_pages(rows) if not path.startswith("account/"))  # these fill the session
    for name in ("Carla", "Davi"):
        say(rows[Chat], name, author=fill(aurora, name)[Membership].user)
    assert queries(before) == before
    assert len(before) > 2 * len(rows)


def test_pages_are_in_the_clinics_language_until_the_user_picks_one(aurora):
    owner = Staff(aurora.owner, language=None)
    assert "Pendências" in owner.read()
    assert "Needs attention" in Staff(make_clinic("Maple", language="en").owner, language=None).read()
    owner.browser.post("/i18n/setlang/", {**Forms(owner.get().text).by_id["buttons"], "language": "en"})
    assert "Needs attention" in owner.read()


def test_logging_in_leads_to_the_first_page(client, aurora):
    fields = {"username": aurora.owner.username, "password": aurora.password}
    assert "Clínica Aurora" in words(client.post("/admin/login/", fields, follow=True))


@pytest.mark.parametrize(
    "query", [{"q": "\0"}, {"q": "9" * 30}, {"show": "x"}, {"p": "99"}, {"unknown": "1"}, {"o": "x"}]
)
def test_a_mangled_address_still_shows_the_list(owner, query):
    for path in ["scheduling/appointment/", "channels_app/chat/", "agents/modelusage/", "tenants/attentionitem/"]:
        assert owner.get(path, **query).status_code == 200


def test_a_list_has_a_filters_button_only_for_filters_that_are_not_already_above_it(owner):
    assert "Filters" in owner.read("scheduling/appointment/")
    for path in ("privacy/auditentry/", "channels_app/contact/"):
        assert "Filters" not in owner.read(path)


def test_a_page_with_no_list_is_named_once_in_its_header(owner, aurora):
    assert "b-crumb" not in owner.get("scheduling/policy/").text
    assert "b-crumb" in owner.get(f"scheduling/service/{aurora.service.pk}/change/").text


def test_the_audit_trail_shows_no_raw_field_name(aurora, owner):
    aurora.marina.contact.update(language="es", is_language_chosen=True)
    assert "Contact: other details, language" in owner.read("privacy/auditentry/")
