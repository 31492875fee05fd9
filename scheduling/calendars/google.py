"""The calls that we make to Google Calendar. No answer holds an event's title: it is never asked for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from scheduling.calendars.errors import GoogleError, Problem
from scheduling.calendars.transport import Transport, address, calendar_api
from scheduling.models import GoogleAccount
from tenants.attention import ask_for_attention
from tenants.clinics.hours import day_start
from tenants.models import AttentionKind
from tenants.scope import current_clinic

Json = dict[str, Any]
Interval = tuple[datetime, datetime]

TIMEOUT_SECONDS = 20
EVENT_FIELDS = "id,status,start,end,transparency,eventType,attendees(self,responseStatus)"
NEVER_BUSY = ("workingLocation", "birthday")
# All of these come as a 403. Google names a reason in camel case under `errors`, and in capitals under `details`.
REASONS = {
    **dict.fromkeys(
        ["rateLimitExceeded", "userRateLimitExceeded", "dailyLimitExceeded", "quotaExceeded", "RATE_LIMIT_EXCEEDED"],
        Problem.RATE_LIMITED,
    ),
    **dict.fromkeys(["accessNotConfigured", "SERVICE_DISABLED"], Problem.API_DISABLED),
}
PROBLEMS = {401: Problem.NO_ACCESS, 403: Problem.FORBIDDEN, 404: Problem.NOT_FOUND}
# Google's longest free/busy range is undocumented, and said to be about three months.
FREE_BUSY_SPAN = timedelta(days=60)


@dataclass(frozen=True)
class Calendar:
    id: str
    name: str
    role: str
    is_primary: bool = False

    @property
    def is_writable(self) -> bool:
        return self.role in ("writer", "writerWithoutPrivateAccess", "owner")


@dataclass(frozen=True)
class Event:
    id: str
    # The interval is None once the event is deleted.
    interval: Interval | None = None
    is_busy: bool = False


class Google:
    """One piece of work with a clinic's account, which must end within `seconds`. It raises `GoogleError`."""

    def __init__(self, account: GoogleAccount, seconds: float = TIMEOUT_SECONDS) -> None:
        from google.oauth2.credentials import Credentials
        from google_auth_httplib2 import AuthorizedHttp

        self.account, self.api = account, calendar_api(address("api"))
        if not account.is_connected:
            raise GoogleError(Problem.NO_ACCESS)
        self.credentials = Credentials(
            account.access_token or None,
            expiry=account.access_expires_at and account.access_expires_at.astimezone(UTC).replace(tzinfo=None),
            refresh_token=account.refresh_token,
            token_uri=address("token"),
            client_id=settings.GOOGLE_CLIENT_ID,
            client_secret=settings.GOOGLE_CLIENT_SECRET,
        )
        self.http = AuthorizedHttp(self.credentials, Transport(seconds), max_refresh_attempts=1)

    # Calendars

    def calendars(self) -> list[Calendar]:
        pages = self._pages(self.api.calendarList, maxResults=250, showHidden=True)
        return [
            Calendar(
                item["id"],
                item.get("summaryOverride") or item.get("summary") or item["id"],
                item["accessRole"],
                item.get("primary", False),
            )
            for page in pages
            for item in page.get("items", [])
        ]

    def create_calendar(self, name: str) -> Calendar:
        made = self._run(self.api.calendars.insert(body={"summary": name, "timeZone": current_clinic().timezone}))
        return Calendar(made["id"], name, "owner")

    def busy_times(self, calendar_id: str, start: datetime, end: datetime) -> list[Interval]:
        intervals = []
        while start < end:
            until = min(start + FREE_BUSY_SPAN, end)
            query = {"timeMin": start.isoformat(), "timeMax": until.isoformat(), "items": [{"id": calendar_id}]}
            entry = self._run(self.api.freebusy.query(body=query)).get("calendars", {}).get(calendar_id)
            if entry is None or entry.get("errors"):  # unknown, though it comes as a 200 with nothing busy
                is_gone = entry and entry["errors"][0].get("reason") == "notFound"
                raise GoogleError(Problem.NOT_FOUND if is_gone else Problem.UNAVAILABLE)
            intervals += [(_moment(busy["start"]), _moment(busy["end"])) for busy in entry.get("busy", [])]
            start = until
        return intervals

    # Events

    def events_between(self, calendar_id: str, start: datetime, end: datetime) -> tuple[list[Event], str]:
        """The events, and the token that asks for what changes after them."""
        return self._events(calendarId=calendar_id, timeMin=start.isoformat(), timeMax=end.isoformat())

    def events_since(self, calendar_id: str, token: str) -> tuple[list[Event], str] | None:
        """The events changed since `token`, and the next token. None if `token` has expired."""
        try:
            return self._events(calendarId=calendar_id, syncToken=token)
        except GoogleError as error:
            if error.http_status == 410:
                return None
            raise

    def find_event(self, calendar_id: str, event_id: str) -> Event | None:
        """The event, or None if the calendar has no trace of it."""
        request = self.api.events.get(calendarId=calendar_id, eventId=event_id, fields=EVENT_FIELDS)
        try:
            return _event(self._run(request), current_clinic().zone)
        except GoogleError as error:
            self._raise_unless_event_is_gone(error, calendar_id)
            return Event(event_id) if error.http_status == 410 else None

    def insert_event(self, calendar_id: str, event_id: str, body: Json) -> bool:
        """Insert an event. Return False if its id is taken, even by a deleted event."""
        try:
            self._run(self.api.events.insert(calendarId=calendar_id, body={**body, "id": event_id}, fields="id"))
        except GoogleError as error:
            if error.http_status == 409:
                return False
            raise
        return True

    def patch_event(self, calendar_id: str, event_id: str, body: Json) -> bool:
        """Patch an event. Return False if it turns out to be deleted."""
        # Staff may have made it an all-day event, and a patch would keep that `date` beside our `dateTime`.
        body = {**body, **{edge: {**body[edge], "date": None} for edge in ("start", "end") if edge in body}}
        request = self.api.events.patch(calendarId=calendar_id, eventId=event_id, body=body, fields="status")
        return self._run(request).get("status") != "cancelled"

    def delete_event(self, calendar_id: str, event_id: str) -> None:
        try:
            self._run(self.api.events.delete(calendarId=calendar_id, eventId=event_id))
        except GoogleError as error:
            self._raise_unless_event_is_gone(error, calendar_id)

    def _raise_unless_event_is_gone(self, error: GoogleError, calendar_id: str) -> None:
        if error.http_status == 404:  # which is also the answer when the whole calendar is out of reach
            self._run(self.api.events.list(calendarId=calendar_id, maxResults=1, fields="timeZone"))
        elif error.http_status != 410:
            raise error

    def _events(self, **query: str) -> tuple[list[Event], str]:
        fields = f"timeZone,nextPageToken,nextSyncToken,items({EVENT_FIELDS})"
        pages = list(self._pages(self.api.events, singleEvents=True, maxResults=2500, fields=fields, **query))
        zone = ZoneInfo(pages[0].get("timeZone") or current_clinic().timezone)
        events = [_event(item, zone) for page in pages for item in page.get("items", [])]
        return events, pages[-1].get("nextSyncToken", "")

    # Requests

    def _pages(self, collection: Any, **query: Any) -> Iterator[Json]:
        page = self._run(collection.list(**query))
        yield page
        while token := page.get("nextPageToken"):
            page = self._run(collection.list(pageToken=token, **query))
            yield page

    def _run(self, request: Any) -> Json:
        from google.auth.exceptions import RefreshError
        from googleapiclient.errors import HttpError

        try:
            answer = request.execute(http=self.http)
        except RefreshError as error:
            raise self._failure(token_problem(error.args[-1])) from error
        except HttpError as error:
            # Not `error_details`, which holds only one of the two lists.
            reasons = re.findall(r'"reason":\s*"(\w+)"', error.content.decode(errors="replace"))
            by_status = PROBLEMS.get(error.status_code, Problem.REFUSED)
            problem = next((REASONS[reason] for reason in reasons if reason in REASONS), by_status)
            raise self._failure(problem, error.status_code) from error
        finally:
            self._keep_access_token()
        if not isinstance(answer, dict):  # such as a proxy's page, which must not read as an empty calendar
            raise GoogleError(Problem.UNAVAILABLE)
        return answer

    def _failure(self, problem: Problem, http_status: int | None = None) -> GoogleError:
        if problem == Problem.NO_ACCESS:
            with transaction.atomic():
                if self._same_connection().update(state=GoogleAccount.State.REVOKED, refresh_token="", access_token=""):
                    ask_for_attention(AttentionKind.GOOGLE_REVOKED, self.account)
        return GoogleError(problem, http_status)

    def _keep_access_token(self) -> None:
        token, expiry = self.credentials.token, self.credentials.expiry
        if token and token != self.account.access_token:
            self.account.access_token = token
            self._same_connection().update(access_token=token, access_expires_at=expiry and expiry.replace(tzinfo=UTC))

    def _same_connection(self) -> QuerySet[GoogleAccount]:
        """The account as a queryset, which is empty if staff disconnected or reconnected it during the call."""
        return GoogleAccount.objects.filter(
            state=GoogleAccount.State.CONNECTED, pk=self.account.pk, connected_at=self.account.connected_at
        )


def token_problem(answer: object) -> Problem:
    error = answer.get("error") if isinstance(answer, dict) else None
    if error in ("invalid_client", "unauthorized_client", "deleted_client"):
        return Problem.BAD_CLIENT
    return Problem.NO_ACCESS if error == "invalid_grant" else Problem.REFUSED


def _event(item: Json, zone: ZoneInfo) -> Event:
    if item.get("status") == "cancelled":
        return Event(item["id"])
    is_declined = any(
        guest.get("self") and guest.get("responseStatus") == "declined" for guest in item.get("attendees", [])
    )
    is_free = is_declined or item.get("transparency") == "transparent" or item.get("eventType") in NEVER_BUSY
    return Event(item["id"], (_edge(item["start"], zone), _edge(item["end"], zone)), not is_free)


def _edge(edge: Json, zone: ZoneInfo) -> datetime:
    if "date" in edge:  # an all-day event
        return day_start(date.fromisoformat(edge["date"]), zone)
    return _moment(edge["dateTime"])


def _moment(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC)
