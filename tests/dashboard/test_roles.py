import pytest

from channels_app.models import Chat, Contact, QuickReply
from scheduling.catalog.records import save_professional
from scheduling.models import Appointment, HealthPlan, Holiday, Location, Patient, Professional, Service, TimeOff
from tenants.accounts.staff import change_role
from tenants.models import Membership, Role, User
from tests.clock import march
from tests.dashboard.rows import fill, own_pages, paths, searches
from tests.dashboard.staff import PASSWORD, Staff, errors, hire
from tests.dashboard.test_isolation import DAILY, all_rows
from tests.world import weekday_hours

THEIR_OWN = [Appointment, Patient, Chat, Contact, TimeOff, Professional]


def professional_at(aurora, agenda):
    member = hire(aurora, "helena")
    change_role(member, Role.PROFESSIONAL, agenda.pk)
    return Staff(member.user)


@pytest.fixture
def doctor(aurora):
    return professional_at(aurora, aurora.doctor)


def test_a_professional_sees_their_own_patients_and_nothing_of_a_colleagues_on_any_page(aurora):
    theirs, others = fill(aurora, "Amanda"), fill(aurora, "Zebedeu")
    for shared in (Service, HealthPlan, Holiday, Location):
        others[shared].update(name="Of the whole clinic")
    others[QuickReply].delete()
    User.objects.filter(pk=others[User].pk).update(first_name="A colleague")
    doctor = professional_at(aurora, theirs[Professional])
    pages = {path: doctor.get(path) for path in own_pages(theirs)}
    assert [path for path, page in pages.items() if "Zebedeu" in page.text] == []
    assert [page.request for page in searches(doctor, theirs, others) if "Zebedeu" in page.text] == []
    for path in ["", "scheduling/timeoff/today/", *(paths(theirs[model], of_the_row=False)[0] for model in THEIR_OWN)]:
        assert "Amanda" in pages[path].text, path


def test_a_professional_can_neither_open_nor_change_a_colleagues_rows(doctor, aurora):
    rows = fill(aurora, "Zebedeu")
    before = all_rows()
    for path in (path for model in THEIR_OWN for path in paths(rows[model], of_the_row=True)):
        for page in (doctor.get(path), doctor.press(path, text="Hello", turn="on")):
            assert page.status_code in (403, 404), path
    assert doctor.press("scheduling/timeoff/today/", professional=rows[Professional].pk, absent="").status_code == 404
    assert all_rows() == before


def test_a_professional_books_only_their_own_patients_in_their_own_agenda(doctor, aurora):
    rows = fill(aurora, "Mariana Zebedeu")
    aurora.book(march(11, 9))
    aurora.book(march(11, 10))
    query = {"app_label": "scheduling", "model_name": "appointment", "field_name": "patient", "term": "Mari"}
    assert [found["id"] for found in doctor.get("autocomplete/", **query).json()["results"]] == [str(aurora.marina.pk)]

    form = {"service": aurora.service.pk, "starts_at": "2026-03-12T09:00"}
    others = {"patient": rows[Patient].pk, "professional": rows[Professional].pk}
    assert set(errors(doctor.submit("scheduling/appointment/add/", **form, **others))) == set(others)
    doctor.save("scheduling/appointment/add/", **form, patient=aurora.marina.pk)
    assert aurora.doctor.appointments.count() == 3


def test_a_shared_patients_page_leaves_out_the_colleagues_visits(doctor, aurora):
    colleague = save_professional(Professional(name="Dr. Otávio"), services=[aurora.service], hours=weekday_hours())
    aurora.book(march(11, 9))
    aurora.book(march(12, 9), professional=colleague)
    page = doctor.read(f"scheduling/patient/{aurora.marina.pk}/change/")
    assert "Dra. Helena" in page
    assert "+55 11 95555-0101" in page
    assert "Otávio" not in page


def test_read_only_sees_the_daily_work_and_is_offered_and_allowed_no_change(aurora):
    rows, auditor = fill(aurora, "Amanda"), Staff(hire(aurora, "auditor", Role.READ_ONLY).user)
    before = all_rows()
    for model, row in rows.items():
        listing = auditor.get(paths(row, of_the_row=False)[0])
        assert listing.status_code == (200 if model in DAILY else 403), model
    # They may talk to the staff assistant, whose own tests cover what it does for them.
    for path in (
        path
        for path in own_pages({model: rows[model] for model in DAILY})
        if not path.startswith(("staff-assistant", "account"))
    ):
        page = auditor.get(path)
        assert page.status_code in (200, 403, 405), path
        assert "formaction" not in page.text, path
        auditor.press(path, name="Changed", text="Hello", turn="on", absent="")
    assert all_rows() == before


def test_the_owner_must_say_which_professional_a_new_member_is(owner, aurora, rival):
    form = {"name": "Helena Prado", "username": "helena", "new_password": PASSWORD, "role": Role.PROFESSIONAL}
    for nobody in ("", rival.doctor.pk):
        assert set(errors(owner.submit("tenants/membership/add/", **form, professional=nobody))) == {"professional"}
    owner.save("tenants/membership/add/", **form, professional=aurora.doctor.pk)
    assert Membership.objects.get(user__username="helena").professional == aurora.doctor.pk
