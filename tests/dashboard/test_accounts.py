import re
from decimal import Decimal
from html import unescape

import pyotp
import pytest
from django.core.cache import cache
from django.core.management import call_command
from django.utils import timezone

from agents.models import ModelUsage
from channels_app.models import Message, Origin
from tenants.models import Membership, Role, User
from tenants.scope import clinic_scope
from tests.dashboard.staff import PASSWORD, Staff, errors, hire, secret_in, words
from tests.helpers import count_queries
from tests.world import MARINA, STRANGER, Browser, make_clinic

NEW_ACCOUNT = {"name": "Bia Lima", "username": "bia", "password": PASSWORD}


@pytest.fixture
def inbox(settings, mailoutbox):
    settings.EMAIL_IS_SET_UP = True
    return mailoutbox


def path_in(text):
    return re.search(r"/accounts/\S+", text)[0]


def log_in(username="paula", password=PASSWORD, address="127.0.0.1"):
    browser = Browser(REMOTE_ADDR=address)
    return browser.post("/admin/login/", {"username": username, "password": password}, follow=True)


def is_in(page):
    return "_auth_user_id" in page.client.session


def give_code(page, code):
    return page.client.post("/accounts/code/", {"code": code}, follow=True)


def invite(owner, email="bia@example.com", **fields):
    return owner.submit("tenants/invitation/add/", email=email, **fields)


def test_an_invitation_by_e_mail_makes_one_account(owner, inbox, client):
    assert "sent by e-mail" in words(invite(owner, role="read_only"))
    [letter] = inbox
    assert letter.to == ["bia@example.com"]
    assert "Clínica Aurora" in letter.subject
    link = path_in(letter.body)
    assert "too common" in words(client.post(link, {**NEW_ACCOUNT, "password": "password"}))
    assert "Clínica Aurora" in words(client.post(link, NEW_ACCOUNT, follow=True))
    assert Membership.objects.get(user__email="bia@example.com").role == Role.READ_ONLY
    assert "no longer valid" in words(Browser().post(link, {**NEW_ACCOUNT, "username": "other"}))


def test_the_set_up_step_leads_to_an_invitation_and_is_done_once_one_is_sent(owner):
    def step():
        return owner.get("setup/").context["steps"][-1]

    assert (step().url, step().is_done) == ("/admin/tenants/invitation/add/", False)
    invite(owner)
    assert step().is_done


def test_with_no_mail_server_the_link_is_copied_and_an_existing_account_joins(owner, rival):
    page = invite(owner)
    assert "Copy the link" in words(page)
    link = path_in(secret_in(page))
    assert "already on this clinic's staff" in words(owner.browser.post(link, owner.form("account/email/")))
    guest = Browser()
    fields = {"username": rival.owner.username, "password": rival.password}
    assert "Join as" in words(guest.post(f"/admin/login/?next={link}", fields, follow=True))
    assert "Clínica Aurora Balcão" in words(guest.post(link, follow=True))
    assert Membership.objects.get(user=rival.owner).role == Role.RECEPTIONIST


def test_a_password_or_an_address_that_one_owner_chose_does_not_lead_into_another_clinic(owner, rival):
    Staff(rival.owner).save(
        "tenants/membership/add/", name="Bia", username="bia", new_password=PASSWORD, role="receptionist"
    )
    link, bia = path_in(secret_in(invite(owner))), log_in("bia").client
    bia.post(link)
    assert not Membership.objects.filter(user__username="bia").exists()
    bia.post("/admin/account/email/", {"email": "dono@boreal.example", "password": PASSWORD})
    assert User.objects.get(username="bia").email == "dono@boreal.example"
    own = dict.fromkeys(["new_password1", "new_password2"], "only-bia-knows-this")
    bia.post("/admin/password_change/", {"old_password": PASSWORD, **own})
    assert "Set your address" in words(bia.post(link, follow=True))
    assert Membership.objects.get(user__username="bia").user.email == ""


def test_a_link_dies_when_replaced_when_old_and_when_its_sender_leaves(owner, aurora, client, clock):
    def works(page):
        return "no longer valid" not in words(client.get(path_in(secret_in(page))))

    first, second = invite(owner), invite(owner)
    assert not works(first)
    assert works(second)
    clock.shift(days=8)
    third = invite(owner, "cris@example.com")
    assert not works(second)
    assert works(third)
    Membership.objects.update(role=Role.RECEPTIONIST)
    assert not works(third)


def test_a_forgotten_password_is_reset_once_and_strangers_learn_nothing(receptionist, inbox, client, clock):
    assert "is wrong" in words(receptionist.submit("account/email/", email="x@example.com", password="guess"))
    receptionist.submit("account/email/", email="paula@example.com", password=PASSWORD)
    answers = {words(client.post("/accounts/forgotten/", {"who": who})) for who in ("Paula@example.com", "nobody")}
    clock.run()
    assert (len(answers), len(inbox)) == (1, 1)
    for _ in range(10):
        log_in(password="guess")
    form = client.get(path_in(inbox[0].body)).url
    client.post(form, dict.fromkeys(["new_password1", "new_password2"], "another-long-walk"))
    assert is_in(log_in(password="another-long-walk"))
    assert not is_in(receptionist.get())
    assert "no longer valid" in words(Browser().get(path_in(inbox[0].body), follow=True))
    pages = [words(client.post("/accounts/forgotten/", {"who": "nobody"})) for _ in range(3)]
    assert "Too many attempts" not in pages[0] + pages[1]
    assert "Too many attempts" in pages[2]


def test_with_no_mail_server_a_forgotten_password_says_who_to_ask(clock, client):
    assert "/accounts/forgotten/" in client.get("/admin/login/").text
    assert "Ask the clinic's owner" in words(client.get("/accounts/forgotten/"))


def test_guessing_passwords_is_stopped_for_a_while_but_not_for_the_owner_elsewhere(receptionist, clock):
    for _ in range(10):
        assert "Too many" not in words(log_in("Paula", "guess", "8.8.8.8"))
    cache.clear()
    page = log_in(address="8.8.8.8")
    assert "Try again in 15 min" in words(page)
    assert is_in(page) is False
    assert all(is_in(log_in(address="9.9.9.9")) for _ in range(11))
    clock.shift(minutes=15)
    assert is_in(log_in(address="8.8.8.8"))


@pytest.fixture
def second_factor(receptionist, clock):
    app = pyotp.TOTP(unescape(secret_in(receptionist.get("account/two-factor/"))))
    assert "code is wrong" in words(receptionist.submit("account/two-factor/", password=PASSWORD, code="1"))
    page = receptionist.submit("account/two-factor/", password=PASSWORD, code=app.at(timezone.now()))
    clock.shift(minutes=1)
    return app, secret_in(page).split("<br>")[0]


def test_with_two_factor_on_the_password_is_not_enough_and_no_code_works_twice(second_factor):
    app, recovery = second_factor
    page = log_in()
    assert page.client.get("/admin/").url.startswith("/admin/login/")
    for code in (app.at(timezone.now()), recovery.upper()):
        assert is_in(give_code(log_in(), code))
        assert not is_in(give_code(log_in(), code))


def test_guessing_codes_is_stopped_however_often_the_password_is_given(second_factor, clock):
    for _ in range(5):
        give_code(log_in(), "000000")
    page = give_code(log_in(), second_factor[0].at(timezone.now()))
    assert "Too many attempts" in words(page)
    assert is_in(page) is False
    clock.shift(minutes=16)
    assert not is_in(give_code(page, second_factor[1]))  # the password was given too long ago
    assert is_in(give_code(log_in(), second_factor[1]))


@pytest.mark.parametrize("by", ["its owner", "the operator", "the command"])
def test_two_factor_is_turned_off(second_factor, receptionist, operator, by):
    if by == "its owner":
        receptionist.submit("account/two-factor/", password=PASSWORD, code=second_factor[1], turn_off="")
    elif by == "the operator":
        operator.press(f"tenants/user/{receptionist.user.pk}/turn-off-two-factor/")
    else:
        call_command("turn_off_two_factor", "paula")
    assert is_in(log_in())


def test_a_suspended_clinic_keeps_every_message_answers_only_a_crisis_and_changes_nothing(
    operator, owner, aurora, rival, whatsapp
):
    limits = f"tenants/clinic/{aurora.clinic.pk}/limits/"
    assert whatsapp.api_send("Já na fila").status_code < 300
    assert "Clinic suspended" in words(operator.submit(limits, suspended="on", suspension_note="Fatura de março"))
    assert whatsapp.say("Quero marcar") == ""
    assert Message.objects.filter(origin=Origin.CONTACT, text="Quero marcar").exists()
    whatsapp.write("não aguento mais, queria sumir de vez", by=STRANGER)
    whatsapp.clock.run(minutes=1)
    assert "188" in whatsapp.heard_by(STRANGER)[0]
    assert whatsapp.heard_by(MARINA) == []
    assert "Fatura de março" in owner.read()
    assert "nothing goes out" not in owner.read()
    assert "Quero marcar" in owner.read(f"channels_app/chat/{whatsapp.chat().pk}/change/")
    assert (owner.get("scheduling/patient/add/").status_code, owner.press(limits).status_code) == (403, 403)
    patient = {"name": "Ana", "phone": "+5511955550123"}
    assert [example.api.post("patients", patient).status_code for example in (aurora, rival)] == [403, 201]
    assert aurora.api.get("patients").status_code == 200

    operator.submit(limits, suspended="")
    whatsapp.clock.shift(minutes=2)
    whatsapp.clock.beat()
    assert "Já na fila" in whatsapp.sent
    assert whatsapp.say("Oi")


def test_limits_refuse_more_staff_and_professionals(operator, owner, aurora, client):
    link = path_in(secret_in(invite(owner)))
    hire(aurora, "paula")
    operator.submit(f"tenants/clinic/{aurora.clinic.pk}/limits/", max_staff=2, max_professionals=1, model_allowance=5)
    assert "limit of staff accounts is 2" in errors(invite(owner, "cris@example.com"))["__all__"]
    assert "limit of staff accounts is 2" in words(client.post(link, NEW_ACCOUNT))
    assert not User.objects.filter(username="bia").exists()
    assert "limit of professionals is 1" in aurora.api.post("professionals", {"name": "Dr. Rui"}).text
    assert aurora.api.patch(f"professionals/{aurora.doctor.pk}", {"name": "Dra. Lena"}).status_code == 200
    assert "US$ 0.00 / 5.00" in operator.read("tenants/clinic/")


def test_the_operator_sees_each_clinics_usage_and_health_in_a_fixed_number_of_queries(operator, rival, whatsapp):
    whatsapp.say("Oi")
    whatsapp.instance.update(state="logged_out")
    with clinic_scope(rival.clinic):
        tokens = {"input_tokens": 900, "cached_tokens": 0, "output_tokens": 100}
        ModelUsage.objects.create(model="m", cost=Decimal("1.25"), duration_ms=1, **tokens)
    aurora_row, boreal_row = operator.read("tenants/clinic/").rsplit("Clínica Boreal", 1)
    assert "Numbers down: 1/1" in aurora_row
    assert "Conversations: 1" in aurora_row
    assert "No number yet" in boreal_row
    assert "US$ 1.25 Tokens: 1,000" in boreal_row
    counts = []
    for name in ("Cedro", "Dália"):
        make_clinic(name)
        with count_queries() as statements:
            operator.read("tenants/clinic/")
        counts.append(len(statements))
    assert counts[0] == counts[1]
