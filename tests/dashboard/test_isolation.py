import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Permission

from agents.voice.models import PhoneCall
from channels_app.models import Chat, Contact, Gateway, QuickReply
from privacy.models import AuditEntry
from scheduling.models import (
    Appointment,
    Broadcast,
    Coverage,
    HealthPlan,
    Holiday,
    MirroredEvent,
    Patient,
    Professional,
    Rate,
    Rating,
    Service,
    TimeOff,
    WaitlistEntry,
    WebBooking,
    WorkingHours,
)
from tenants.accounts.staff import change_role
from tenants.models import AttentionItem, Clinic, ClinicOwned, Install, Label, Membership, OperatorKey, Role, User
from tenants.scope import all_clinics, clinic_scope
from tests.dashboard.rows import SECRET, every_path, fill, own_pages, paths, searches, site_paths
from tests.dashboard.staff import Forms, Staff, errors, hire, words

ONLY_SEEN = {PhoneCall, Professional, Service, HealthPlan, Coverage, Rate, Holiday, Rating}
DAILY = {
    AttentionItem,
    Chat,
    Contact,
    Appointment,
    MirroredEvent,
    Patient,
    TimeOff,
    WaitlistEntry,
    WorkingHours,
    QuickReply,
    WebBooking,
    Broadcast,
    Label,
    *ONLY_SEEN,
}
SCRIPT = "<script>alert(1)</script>"


def all_rows():
    """Every admin model's rows, except the audit trail, which notes each look."""
    with all_clinics():
        return {model: list(model.objects.order_by("pk").values()) for model in {*admin.site._registry} - {AuditEntry}}


def test_an_owner_sees_nothing_of_another_clinic_on_any_page(owner, aurora, rival):
    fill(rival, "Zebedeu")
    pages = {path: owner.get(path) for path in own_pages(fill(aurora, "Amanda"))}
    assert [path for path, page in pages.items() if "Zebedeu" in page.text or "Boreal" in page.text] == []
    assert {page.status_code for page in pages.values()} == {200, 403, 405}
    assert "Amanda" in pages["scheduling/patient/"].text


def test_an_owner_can_neither_open_nor_change_another_clinics_rows(owner, rival):
    rows = fill(rival, "Zebedeu")
    before = all_rows()
    for path in (path for row in rows.values() for path in paths(row, of_the_row=True)):
        for page in (owner.get(path), owner.press(path, name="Changed", text="Hello", post="yes", turn="on")):
            assert page.status_code in (403, 404), path
            assert "Zebedeu" not in page.text, path
    assert all_rows() == before


def test_no_search_filter_or_autocomplete_finds_another_clinics_rows(owner, aurora, rival):
    theirs = fill(rival, "Zebedeu")
    pages = list(searches(owner, fill(aurora, "Amanda"), {**theirs, Clinic: rival.clinic}))
    assert [page.request for page in pages if "Zebedeu" in page.text or "Boreal" in page.text] == []
    assert sum(page.status_code == 200 for page in pages) > 10


@pytest.mark.parametrize("role", [Role.RECEPTIONIST, Role.PROFESSIONAL, Role.READ_ONLY])
def test_a_lower_role_reaches_only_the_daily_work(aurora, role):
    rows, member = fill(aurora, "Amanda"), hire(aurora, "paula")
    change_role(member, role, rows[Professional].pk if role == Role.PROFESSIONAL else None)
    staff = Staff(member.user)
    before = all_rows()
    for model, row in rows.items():
        listing = staff.get(paths(row, of_the_row=False)[0])
        allowed = {403} if model not in DAILY else {200, 403} if role == Role.PROFESSIONAL else {200}
        assert listing.status_code in allowed, model
        if model not in DAILY - ONLY_SEEN:
            for path in paths(row, of_the_row=True) + paths(row, of_the_row=False)[1:]:
                if not (model in DAILY and path.endswith("/history/")):
                    assert staff.press(path, name="Changed").status_code == 403, path
    assert all_rows() == before
    assert "API keys" not in staff.read("settings/")
    everyones = ("account/", "release-notices/", "switch-clinic/", "staff-assistant/", "try-it/")
    others = [path for path in site_paths() if not path.startswith(everyones)]
    assert [path for path in others if staff.get(path).status_code != 403] == ["", "settings/", "today/live/"]


def test_only_the_operator_reaches_what_belongs_to_no_clinic(owner, operator, aurora):
    of_tenants = ["user", "clinic/add", "clinic/usage", "install", "operatorkey", "operatorkey/add"]
    for path in ["channels_app/gateway/", *(f"tenants/{page}/" for page in of_tenants)]:
        assert (owner.get(path).status_code, operator.get(path).status_code) == (403, 200)
    unowned = {model for model in admin.site._registry if not issubclass(model, ClinicOwned)}
    assert unowned == {Clinic, User, Gateway, Install, OperatorKey}


def test_djangos_own_permissions_grant_nothing(receptionist):
    create_permissions(apps.get_app_config("tenants"), verbosity=0)
    receptionist.user.user_permissions.set([Permission.objects.get(codename="view_apikey")])
    assert receptionist.get("tenants/apikey/").status_code == 403


def test_a_visitor_is_sent_to_log_in_from_every_page(client, aurora):
    for path in every_path(fill(aurora, "Amanda")):
        assert client.get(f"/admin/{path}").url.startswith("/admin/login/"), path


def test_a_live_update_after_logging_out_reloads_the_page(client, aurora):
    response = client.get("/admin/try-it/live/", headers={"HX-Request": "true"})
    assert (response.headers["HX-Refresh"], response.text) == ("true", "")


def is_a_page(response):
    return not response["Content-Type"].startswith(("application/json", "text/csv"))


def test_opening_a_page_changes_nothing_shows_no_key_and_runs_no_script(operator, aurora):
    aurora.clinic.name = SCRIPT
    aurora.clinic.save()
    addresses = own_pages(fill(aurora, SCRIPT))
    before = all_rows()
    pages = {path: operator.get(path) for path in addresses}
    assert all_rows() == before
    assert [path for path, page in pages.items() if SECRET in page.text or "md5$" in page.text] == []
    assert [path for path, page in pages.items() if SCRIPT in page.text and is_a_page(page)] == []
    assert SCRIPT in operator.read("channels_app/chat/")


def test_the_patient_search_offers_only_this_clinics(owner, rival):
    fill(rival, "Marina Zebedeu")
    query = {"app_label": "scheduling", "model_name": "appointment", "field_name": "patient", "term": "Marina"}
    found = owner.get("autocomplete/", **query).json()["results"]
    assert [patient["text"] for patient in found] == ["Marina Teles · +55 11 95555-0101"]


def test_accounts_cannot_be_listed_by_a_search(owner):
    assert (
        owner.get("autocomplete/", app_label="tenants", model_name="membership", field_name="user").status_code == 403
    )
    assert owner.get("search/", s="a", extended=1).status_code == 404


def test_a_form_refuses_another_clinics_patient(owner, rival):
    page = owner.submit("scheduling/appointment/add/", patient=rival.marina.pk, starts_at="2026-03-12T15:00")
    assert set(errors(page)) == {"patient"}


def test_two_tabs_each_write_to_their_own_clinic(owner, aurora, rival):
    with clinic_scope(rival.clinic):
        Membership.objects.create(user=aurora.owner, role=Role.OWNER)
    owner.switch_to(aurora.clinic)
    first_tab = owner.form("scheduling/service/add/")
    assert "Clínica Boreal Balcão" in words(owner.switch_to(rival.clinic))

    landing = owner.post("scheduling/service/add/", {**first_tab, "name": "Retorno"})

    with all_clinics():
        assert Service.objects.get(name="Retorno").clinic == aurora.clinic
    assert "Retorno" in words(landing)


def test_the_role_is_that_of_the_clinic_entered(owner, aurora, rival):
    with clinic_scope(rival.clinic):
        Membership.objects.create(user=aurora.owner, role=Role.RECEPTIONIST)
    owner.switch_to(aurora.clinic)
    assert owner.get("tenants/apikey/").status_code == 200
    assert owner.get(f"tenants/clinic/{rival.clinic.pk}/change/").status_code == 404
    owner.switch_to(rival.clinic)
    assert owner.get("tenants/apikey/").status_code == 403


@pytest.mark.parametrize("named", ["rival", "", "x", "9" * 40])
def test_a_form_that_names_no_clinic_of_the_users_is_refused(owner, rival, named):
    page = owner.submit(
        "scheduling/service/add/", name="Retorno", _clinic=rival.clinic.pk if named == "rival" else named
    )
    assert page.status_code == 403
    with all_clinics():
        assert not Service.objects.filter(name="Retorno").exists()


def test_a_button_needs_the_csrf_token(owner, aurora):
    item = fill(aurora, "Amanda")[AttentionItem]
    assert owner.press(f"tenants/attentionitem/{item.pk}/resolve/", csrfmiddlewaretoken="").status_code == 403


def test_someone_with_no_clinic_is_told_so(aurora):
    rows, member = fill(aurora, "Amanda"), hire(aurora, "former")
    former = Staff(member.user)
    assert "Amanda" in former.read()
    member.delete()
    for path in (path for path in every_path(rows) if not path.startswith(("account/", "switch-clinic/"))):
        page = former.browser.get(f"/admin/{path}")
        assert page.status_code == 403 or page.get("Location") == "/admin/" or not path, path
    assert "not on the staff of any clinic" in former.read()
    assert "logout-form" in Forms(former.get().text).by_id


def test_an_operator_with_no_clinic_can_add_the_first(clock):
    operator = Staff(User.objects.create_superuser("operator"))
    assert "Add the first clinic" in operator.read("scheduling/patient/")
    operator.save("tenants/clinic/add/", name="Clínica Nova")
    assert "Needs attention" in operator.read()
