"""Connecting a clinic's Google account by OAuth, and disconnecting it."""

import hashlib
import secrets
from datetime import timedelta
from urllib.parse import urlencode

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.calendars.errors import GoogleError, Problem
from scheduling.calendars.google import TIMEOUT_SECONDS, Google, token_problem
from scheduling.calendars.mirror import request_check, upcoming_events, wake_writer
from scheduling.calendars.transport import Transport, address
from scheduling.models import GoogleAccount, LinkedCalendar, MirroredEvent
from tenants.attention import open_items, resolve
from tenants.models import AttentionKind
from tenants.scope import all_clinics, current_clinic

State = GoogleAccount.State
SCOPES = [
    f"https://www.googleapis.com/auth/calendar.{scope}"
    for scope in ("app.created", "events", "calendarlist.readonly", "events.freebusy")
]
# What the browser's session keeps between leaving for Google and coming back.
Attempt = dict[str, str]


def google_account() -> GoogleAccount:
    return GoogleAccount.objects.first() or GoogleAccount()


def start_connecting(redirect_uri: str) -> tuple[str, Attempt]:
    """The address of Google's consent page."""
    attempt = {
        "state": secrets.token_urlsafe(32),
        "verifier": secrets.token_urlsafe(64),
        "clinic": current_clinic().uid.hex,
        "redirect_uri": redirect_uri,
    }
    query = {
        "response_type": "code",
        "client_id": settings.GOOGLE_CLIENT_ID,
        "redirect_uri": redirect_uri,
        "scope": " ".join(SCOPES),
        "state": attempt["state"],
        "access_type": "offline",
        "prompt": "consent select_account",  # without this, a second consent brings no refresh token
        "code_challenge": urlsafe_base64_encode(hashlib.sha256(attempt["verifier"].encode()).digest()),
        "code_challenge_method": "S256",
    }
    return f"{address('consent')}?{urlencode(query)}", attempt


def finish_connecting(attempt: Attempt | None, *, state: str, code: str) -> None:
    if not (attempt and secrets.compare_digest(attempt["state"].encode(), state.encode())):
        raise Refusal(_("This answer from Google is not for a connection started here. Try again."))
    if attempt["clinic"] != current_clinic().uid.hex:
        raise Refusal(_("You switched clinics while connecting. Try again."))
    if not code:
        raise Refusal(_("Access was not granted, so nothing changed."))
    fresh = _exchange(code, attempt)
    email = next((calendar.id for calendar in Google(fresh).calendars() if calendar.is_primary), "")
    now = timezone.now()
    tokens = {name: getattr(fresh, name) for name in ("refresh_token", "access_token", "access_expires_at")}
    with transaction.atomic():
        account, _created = GoogleAccount.objects.update_or_create(
            defaults={"state": State.CONNECTED, "email": email, "connected_at": now, **tokens}
        )
        LinkedCalendar.objects.update(due_at=now, sync_token="", failures=0, problem="")
        MirroredEvent.objects.filter(due_at__isnull=False).update(due_at=now, attempts=0, problem="")
        resolve(open_items(account))
        wake_writer()


def _exchange(code: str, attempt: Attempt) -> GoogleAccount:
    form = {
        "grant_type": "authorization_code",
        "code": code,
        "code_verifier": attempt["verifier"],
        "redirect_uri": attempt["redirect_uri"],
        "client_id": settings.GOOGLE_CLIENT_ID,
        "client_secret": settings.GOOGLE_CLIENT_SECRET,
    }
    response = Transport(TIMEOUT_SECONDS).send("POST", address("token"), data=form)
    try:
        grant = response.json()
    except ValueError as error:
        raise GoogleError(Problem.UNAVAILABLE) from error
    if not response.is_success:
        raise GoogleError(token_problem(grant))
    if not set(SCOPES) <= set(grant.get("scope", "").split()):
        raise Refusal(_("Some permissions were left out. Connect again, and tick every box on Google's page."))
    if not grant.get("refresh_token"):
        raise Refusal(_("Google gave no lasting access. Try again."))
    return GoogleAccount(
        state=State.CONNECTED,
        refresh_token=grant["refresh_token"],
        access_token=grant["access_token"],
        access_expires_at=timezone.now() + timedelta(seconds=int(grant["expires_in"])),
    )


def disconnect(account: GoogleAccount) -> bool:
    """Forget the account and its calendars. False if Google could not be told.

    Our events stay in Google and are remembered, so that choosing their calendar again makes no duplicates.
    """
    token, email = account.refresh_token, account.email
    with transaction.atomic():
        account.update(state=State.DISCONNECTED, email="", refresh_token="", access_token="")
        LinkedCalendar.objects.all().delete()
        MirroredEvent.objects.update(due_at=None, attempts=0, problem="", change="", moved_to=None)
        resolve(open_items(account))
        resolve(open_items().filter(kind__in=[AttentionKind.GOOGLE_MOVED, AttentionKind.GOOGLE_DELETED]))
    with all_clinics():
        # Google revokes all of an account's tokens together, so do not revoke one that another clinic uses.
        is_shared = GoogleAccount.objects.filter(email=email, state=State.CONNECTED).exists()
    if is_shared or not token:
        return True
    try:
        Transport(TIMEOUT_SECONDS).send("POST", address("revoke"), data={"token": token})
    except GoogleError:
        return False
    return True


@transaction.atomic
def show_full_names(shown: bool) -> None:
    GoogleAccount.objects.update_or_create(defaults={"full_names": shown})
    linked = LinkedCalendar.objects.filter(gets_appointments=True).values("google_id")
    # Taking names and phones away reaches past events too.
    events = upcoming_events() if shown else MirroredEvent.objects.all()
    request_check(events.filter(calendar_id__in=linked))
