"""Someone who is taken off the staff keeps nothing, and a clinic can require two-factor log-in."""

from html import unescape
from urllib.parse import urlsplit

import pyotp
import pytest
from django.utils import timezone

from scheduling.calendars.feed import issue_feed
from tenants.attention import open_items
from tenants.models import Clinic, Membership, Role
from tests.dashboard.staff import PASSWORD, Staff, hire, words
from tests.dashboard.test_accounts import NEW_ACCOUNT, invite, path_in, secret_in


def remove(owner, staff):
    return words(owner.press(f"tenants/membership/{Membership.objects.get(user=staff.user).pk}/remove/"))


@pytest.mark.parametrize(("whose", "status"), [("own agenda", 404), ("issued", 404), ("another's", 200)])
def test_a_calendar_address_that_they_knew_stops_working(aurora, owner, client, whose, status):
    member = hire(aurora, "rui", Role.OWNER)
    member.update(professional=aurora.doctor.pk if whose == "own agenda" else None)
    address = urlsplit(issue_feed(aurora.doctor, by=member.user if whose == "issued" else aurora.owner)).path
    assert ("address of Dra. Helena no longer works" in remove(owner, Staff(member.user))) == (status == 404)
    assert client.get(address).status_code == status


def test_their_chat_is_answered_again_and_shown_to_colleagues(owner, receptionist, whatsapp):
    whatsapp.say("oi")
    receptionist.press(f"channels_app/chat/{whatsapp.chat().pk}/reply/", mode="reply", text="Já te retorno")
    whatsapp.clock.run()
    assert whatsapp.chat().assignee == receptionist.user
    remove(owner, receptionist)
    assert whatsapp.chat().assignee is None
    assert "paula" in open_items().get().detail
    assert "Posso marcar" in whatsapp.say("quero marcar quinta 10h")


def test_their_open_page_reloads_and_says_why(aurora, owner, receptionist):
    remove(owner, receptionist)
    update = receptionist.browser.get(
        "/admin/channels_app/chat/", {"_clinic": aurora.clinic.pk}, HTTP_HX_REQUEST="true"
    )
    assert update["HX-Refresh"] == "true"
    assert "not on the staff of any clinic" in words(receptionist.get("channels_app/chat/"))


def test_while_suspended_an_owner_removes_staff_and_an_invitation_is_on_hold(owner, receptionist, client):
    link = path_in(secret_in(invite(owner)))
    Clinic.objects.update(suspended=True)
    assert "no longer has access" in remove(owner, receptionist)
    assert "on hold" in words(client.post(link, NEW_ACCOUNT))
    assert Membership.objects.count() == 1
    Clinic.objects.update(suspended=False)
    client.post(link, NEW_ACCOUNT)
    assert Membership.objects.count() == 2


def test_a_clinic_that_requires_two_factor_shows_nothing_until_it_is_set_up(aurora, owner, receptionist):
    owner.submit(f"tenants/clinic/{aurora.clinic.pk}/change/", requires_two_factor="on")
    page = receptionist.get("scheduling/patient/")
    assert "requires two-factor log-in" in words(page)
    assert "Marina" not in page.text
    app = pyotp.TOTP(unescape(secret_in(page)))
    receptionist.submit("account/two-factor/", password=PASSWORD, code=app.at(timezone.now()))
    assert "Marina" in receptionist.read("scheduling/patient/")
