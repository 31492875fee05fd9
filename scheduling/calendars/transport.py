"""Where Google is, and how its libraries reach it. They take half a second to load, so they load on first use."""

import time
from functools import cache
from types import SimpleNamespace
from typing import Any

import httpx2
from django.conf import settings

from common import http
from scheduling.calendars.errors import GoogleError, Problem

ADDRESSES = {
    "consent": ("https://accounts.google.com", "/o/oauth2/v2/auth"),
    "token": ("https://oauth2.googleapis.com", "/token"),
    "revoke": ("https://oauth2.googleapis.com", "/revoke"),
    "api": ("https://www.googleapis.com", "/calendar/v3/"),
}


def is_set_up() -> bool:
    return bool(settings.GOOGLE_CLIENT_ID and settings.GOOGLE_CLIENT_SECRET)


def address(name: str) -> str:
    if not is_set_up():
        raise GoogleError(Problem.NOT_SET_UP)
    host, path = ADDRESSES[name]
    return (settings.GOOGLE_BASE_URL or host) + path


class Transport:
    """Our HTTP client in the shape of httplib2, whose own timeout is per read. All calls share one deadline."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def send(self, method: str, url: str, **options: Any) -> httpx2.Response:
        left = self.deadline - time.monotonic()
        if left <= 0:
            raise GoogleError(Problem.UNAVAILABLE)
        try:
            response = http.client(trusted=True).request(method, url, timeout=left, **options)
        except httpx2.HTTPError as error:
            raise GoogleError(Problem.UNAVAILABLE) from error
        # Raise these errors here, or google-auth would sleep past the deadline and try again.
        if response.status_code == 429:
            raise GoogleError(Problem.RATE_LIMITED)
        if response.is_server_error or response.status_code == 408:
            raise GoogleError(Problem.UNAVAILABLE)
        return response

    def request(self, uri: str, method: str = "GET", body: Any = None, headers: Any = None, **_: Any) -> Any:
        import httplib2

        response = self.send(method, uri, content=body, headers=headers)
        return httplib2.Response({**response.headers, "status": str(response.status_code)}), response.content


@cache
def calendar_api(endpoint: str) -> Any:
    """Google's API objects. Threads can share them: they only build requests, which each caller runs itself."""
    from googleapiclient.discovery import build

    service = build("calendar", "v3", http=Transport(0), client_options={"api_endpoint": endpoint})
    names = ("calendars", "calendarList", "events", "freebusy")
    return SimpleNamespace(**{name: getattr(service, name)() for name in names})
