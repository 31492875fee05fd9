"""Addresses whose secret is their only key. Another clinic's secret, log-in or API key opens none of them."""

from urllib.parse import urlsplit

from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.files.base import ContentFile
from django.utils.http import urlsafe_base64_encode

from channels_app.models import Chat, Media
from channels_app.providers.files import link_to_file
from common.text import digest_of
from scheduling.calendars.feed import issue_feed
from scheduling.models import Appointment, CalendarFeed, Location, Professional, Service, WebBooking
from scheduling.web.links import visit_path
from tenants.accounts.invitations import invite
from tenants.models import Invitation, Membership, Role, SecondFactor, User
from tenants.scope import all_clinics, clinic_scope
from tests.clock import march
from tests.dashboard.staff import PASSWORD, words
from tests.isolation.routes import all_of, shows_the_rival, walks
from tests.world import Browser


def path_of(url):
    return urlsplit(url).path


@walks("calendars/<slug:secret>.ics")
def test_a_calendar_feed_opens_only_with_its_own_secret(client, owner, aurora, rival, theirs):
    with clinic_scope(rival.clinic):
        their_feed, stored = path_of(issue_feed(theirs[Professional])), CalendarFeed.objects.get()
    for guess in (stored.pk, stored.professional_id, stored.digest, rival.clinic.uid):
        for who in (client, owner.browser, aurora.api.client):
            assert who.get(f"/calendars/{guess}.ics").status_code == 404
    own = client.get(path_of(issue_feed(aurora.doctor)))
    assert "Aurora" in own.text
    assert "VEVENT" not in own.text
    assert shows_the_rival(own) is False
    assert all(word in client.get(their_feed).text for word in ("VEVENT", "Zebedeu"))


def store_file(rows, name):
    with clinic_scope(rows[Chat].clinic):
        media = Media.objects.get(message__chat=rows[Chat])
        media.file.save(name, ContentFile(name.encode()))
        return media, path_of(link_to_file(media.message))


@walks("files/<str:token>/<str:name>", "admin/channels_app/chat/<int:pk>/files/<int:file>/")
def test_a_file_is_served_only_by_its_own_link_or_chat(client, owner, their_owner, ours, theirs):
    (_, our_link), (their_file, their_link) = store_file(ours, "Amanda"), store_file(theirs, "Zebedeu")
    our_token, (their_token, their_name) = our_link.split("/")[2], their_link.split("/")[2:]
    with_our_signature = f"{their_token.partition(':')[0]}:{our_token.partition(':')[2]}"
    for token in (their_file.pk, with_our_signature, signing.dumps(their_file.pk)):
        for who in (client, owner.browser):
            assert who.get(f"/files/{token}/{their_name}").status_code == 404
    assert client.get(f"/files/{our_token}/{their_name}").getvalue() == b"Amanda"
    assert client.get(their_link).getvalue() == b"Zebedeu"

    assert owner.get(f"channels_app/chat/{ours[Chat].pk}/files/{their_file.pk}/").status_code == 404
    assert their_owner.get(f"channels_app/chat/{theirs[Chat].pk}/files/{their_file.pk}/").getvalue() == b"Zebedeu"


def logged_in(user):
    browser = Browser()
    browser.force_login(user)
    return browser


def clinics_of(**user):
    with all_clinics():
        return {each.clinic for each in Membership.objects.filter(user__in=User.objects.filter(**user))}


@walks("accounts/invitation/<slug:token>/")
def test_an_invitation_leads_only_into_the_clinic_that_sent_it(client, aurora, rival):
    with clinic_scope(rival.clinic):
        stored = Invitation(email="new@example.com", role=Role.OWNER)
        their_link = path_of(invite(stored, by=rival.owner))
    our_link = path_of(invite(Invitation(email="new@example.com", role=Role.OWNER), by=aurora.owner))
    before, newcomer = all_of(rival), User.objects.create_user("newcomer", password=PASSWORD)

    for who in (client, logged_in(aurora.owner)):
        for guess in (stored.pk, stored.digest):
            assert not shows_the_rival(who.post(f"/accounts/invitation/{guess}/", follow=True))
    logged_in(newcomer).post(our_link, {"_clinic": rival.clinic.pk, "clinic": rival.clinic.pk})
    assert (all_of(rival), clinics_of(pk=newcomer.pk)) == (before, {aurora.clinic})

    logged_in(newcomer).post(their_link)
    assert clinics_of(pk=newcomer.pk) == {aurora.clinic, rival.clinic}


@walks("accounts/password/<uidb64>/<token>/")
def test_a_reset_link_sets_no_other_persons_password(aurora, rival):
    def is_changed(browser, token):
        path = f"/accounts/password/{urlsafe_base64_encode(str(rival.owner.pk).encode())}"
        browser.get(f"{path}/{token}/")
        browser.post(f"{path}/set-password/", {"new_password1": PASSWORD, "new_password2": PASSWORD})
        return User.objects.get(pk=rival.owner.pk).check_password(PASSWORD)

    browser = logged_in(aurora.owner)
    our_token = default_token_generator.make_token(User.objects.get(pk=aurora.owner.pk))
    own_form = browser.get(f"/accounts/password/{urlsafe_base64_encode(str(aurora.owner.pk).encode())}/{our_token}/")
    assert own_form.url.endswith("/set-password/")  # and the session now holds a valid token
    assert not is_changed(browser, our_token)
    assert not is_changed(Browser(), "none")
    assert is_changed(Browser(), default_token_generator.make_token(rival.owner))


@walks("accounts/forgotten/")
def test_a_forgotten_password_tells_only_the_accounts_own_address(aurora, rival, clock, settings, mailoutbox):
    settings.EMAIL_IS_SET_UP = True
    User.objects.filter(pk=rival.owner.pk).update(email="zebedeu@example.com")
    for browser in (Browser(), logged_in(aurora.owner)):
        pages = [
            browser.post("/accounts/forgotten/", {"who": who, "email": "amanda@example.com"})
            for who in (rival.owner.username, "nobody")
        ]
        assert words(pages[0]) == words(pages[1])
    clock.run()
    assert [mail.to for mail in mailoutbox] == [["zebedeu@example.com"]] * 2


@walks("admin/login/", "accounts/code/", "admin/logout/")
def test_one_persons_password_and_code_log_nobody_else_in(aurora, rival):
    for example in (aurora, rival):
        code = f"recovery{example.clinic.pk}"
        SecondFactor.objects.create(user=example.owner, secret="A" * 32, recovery_digests=[digest_of(code)])

    def enters(browser, password, code):
        named = {"username": rival.owner.username, "user": rival.owner.pk, "_clinic": rival.clinic.pk}
        browser.post("/admin/login/", {**named, "password": password})
        browser.post("/accounts/code/", {**named, "code": code})
        return browser.session.get("_auth_user_id") == str(rival.owner.pk)

    our_code, their_code = (f"recovery{example.clinic.pk}" for example in (aurora, rival))
    assert not enters(logged_in(aurora.owner), aurora.password, their_code)
    assert not enters(Browser(), "", their_code)
    assert not enters(Browser(), rival.password, our_code)
    assert enters(their_browser := Browser(), rival.password, their_code)

    logged_in(aurora.owner).post("/admin/logout/", {"user": rival.owner.pk})
    assert "_auth_user_id" in their_browser.session


@walks("book/<slug:address>", "booking/<slug:secret>", "booking/<slug:secret>/state")
@walks(*(f"visit/<slug:token>{page}" for page in ("", "/move", "/cancel", "/visit.ics")))
def test_the_public_pages_of_one_clinic_reach_nothing_of_another(client, aurora, rival, theirs, whatsapp):
    our_page, _theirs = (each.api.put("booking-page", {"enabled": True}).json()["url"] for each in (aurora, rival))
    with clinic_scope(rival.clinic):
        their_link, their_request = visit_path(theirs[Appointment]), theirs[WebBooking]
    whatsapp.clock.run()
    our_link, before = visit_path(aurora.book(march(13, 9))), all_of(rival)

    ids = {model._meta.model_name: theirs[model].pk for model in (Service, Professional, Location)}
    at = f"{theirs[Professional].pk}-{march(13, 10).timestamp():.0f}"
    for path in (path_of(our_page), f"{our_link}/move"):
        for query in (ids, {"at": at}, {**ids, "at": at}):
            assert not shows_the_rival(client.get(path, query))
    forged = f"{their_link.rpartition('-')[0]}-{our_link.rpartition('-')[2]}"
    guesses = [
        f"/booking/{guess}{page}" for guess in (their_request.pk, their_request.digest) for page in ("", "/state")
    ]
    for path in (*guesses, *(forged + page for page in ("", "/move", "/cancel", "/visit.ics"))):
        assert (client.get(path).status_code, client.post(path).status_code) == (404, 404), path
    assert "não vale mais" in whatsapp.say(their_request.code)
    assert all_of(rival) == before
    assert shows_the_rival(client.get(their_link))
