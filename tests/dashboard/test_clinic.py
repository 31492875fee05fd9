import re

import pytest

from tenants.models import ApiKey, Clinic, FaqEntry, Membership, OpeningHours, Role, User
from tenants.scope import clinic_scope
from tests.dashboard.staff import PASSWORD, Staff, errors, hire, words
from tests.world import Api, Browser


def member_page(user, page="change"):
    return f"tenants/membership/{Membership.objects.get(user=user).pk}/{page}/"


def test_an_owner_changes_the_settings_and_opening_hours(owner, aurora):
    saturday = {"hours-5-start": "08:00", "hours-5-end": "12:00"}
    owner.save(f"tenants/clinic/{aurora.clinic.pk}/change/", address="Rua Nova, 1", quiet_from="22:00", **saturday)
    aurora.clinic.refresh_from_db()
    assert (aurora.clinic.address, aurora.clinic.quiet_from.hour) == ("Rua Nova, 1", 22)
    assert [period.weekday for period in OpeningHours.objects.all()] == [0, 1, 2, 3, 4, 5]


def test_refused_hours_save_nothing_and_keep_what_was_typed(owner, aurora):
    backwards = {"hours-5-start": "12:00", "hours-5-end": "07:15"}
    page = owner.submit(f"tenants/clinic/{aurora.clinic.pk}/change/", address="Rua Nova, 1", **backwards)
    assert "must end after it starts" in errors(page)["hours"]
    assert "Rua Nova, 1" in page.text
    assert 'value="07:15"' in page.text
    assert Clinic.objects.get(pk=aurora.clinic.pk).address == ""


def test_common_questions_are_added_and_removed(owner):
    owner.save("tenants/faqentry/add/", question="Tem estacionamento?", answer="Sim.")
    owner.press(f"tenants/faqentry/{FaqEntry.objects.get().pk}/remove/")
    assert not FaqEntry.objects.exists()


def test_a_key_is_shown_once_and_works_until_revoked(owner):
    secret = re.search(r"blc_\S+", words(owner.save("tenants/apikey/add/", name="CRM")))[0]
    page = f"tenants/apikey/{ApiKey.objects.get(name='CRM').pk}"
    assert secret not in owner.read(f"{page}/change/") + owner.read("tenants/apikey/")
    assert Api(secret).get("appointments").status_code == 200
    owner.press(f"{page}/revoke/")
    assert Api(secret).get("appointments").status_code == 401


def test_a_new_clinic_comes_with_credentials_that_work(operator):
    text = words(operator.save("tenants/clinic/add/", name="Maple Dental", timezone="America/New_York", language="en"))
    username, password, key = re.search(r"username (\S+) Password (\S+) API key (\S+)", text).groups()
    assert Browser().login(username=username, password=password)
    assert Api(key).get("appointments").status_code == 200
    assert Clinic.objects.get(name="Maple Dental").country == "US"


def test_a_new_member_can_log_in(owner):
    owner.save("tenants/membership/add/", name="Paula Reis", username="paula", new_password=PASSWORD)
    assert Browser().login(username="paula", password=PASSWORD)
    assert "Paula Reis paula Receptionist" in owner.read("tenants/membership/")


def test_a_weak_password_is_refused(owner):
    page = owner.submit("tenants/membership/add/", name="Paula", username="paula", new_password="12345678")
    assert set(errors(page)) == {"new_password"}


def test_an_owner_cannot_take_an_existing_account_by_its_name(owner, rival):
    page = owner.submit(
        "tenants/membership/add/", name="X", username=rival.owner.username.upper(), new_password=PASSWORD
    )
    assert set(errors(page)) == {"username"}
    assert Membership.objects.count() == 1


def test_an_owner_resets_a_forgotten_password(owner, receptionist):
    owner.save(member_page(receptionist.user), new_password="another-long-walk")
    assert Browser().login(username="paula", password="another-long-walk")


@pytest.mark.parametrize("is_operator", [False, True])
def test_an_owner_cannot_reset_an_account_that_reaches_other_clinics(owner, aurora, rival, is_operator):
    user = hire(aurora, "shared").user
    if is_operator:
        User.objects.filter(pk=user.pk).update(is_superuser=True)
    else:
        with clinic_scope(rival.clinic):
            Membership.objects.create(user=user)
    assert (
        "only the operator" in errors(owner.submit(member_page(user), new_password="another-long-walk"))["new_password"]
    )
    assert Browser().login(username="shared", password=PASSWORD)


def test_the_last_owner_stays_an_owner(owner):
    assert "needs an owner" in errors(owner.submit(member_page(owner.user), role=Role.RECEPTIONIST))["role"]
    assert "needs an owner" in words(owner.press(member_page(owner.user, "remove")))
    assert Membership.objects.get().role == Role.OWNER


def test_an_owner_hands_over_and_is_removed(owner, receptionist):
    owner.save(member_page(receptionist.user), role=Role.OWNER)
    receptionist.press(member_page(owner.user, "remove"))
    assert "not on the staff of any clinic" in owner.read()


def test_the_operator_lets_one_person_into_a_second_clinic(operator, aurora, rival):
    operator.press(f"tenants/user/{rival.owner.pk}/join/")
    assert "Clínica Aurora" in Staff(rival.owner).read()
    assert Membership.objects.get(user=rival.owner).role == Role.RECEPTIONIST


def test_the_operator_adds_an_operator_and_cannot_lock_themselves_out(operator):
    operator.save("tenants/user/add/", username="second", new_password=PASSWORD, is_superuser="on")
    assert "All clinics" in Staff(User.objects.get(username="second")).read()
    operator.save(f"tenants/user/{operator.user.pk}/change/", is_superuser="", is_active="", new_password=PASSWORD)
    assert "All clinics" in operator.read()
