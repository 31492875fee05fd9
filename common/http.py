"""Outbound HTTP: bounded in time and size, never redirected, and kept off private networks unless trusted."""

import ipaddress
import ssl
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from datetime import datetime
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from socket import SOCK_STREAM, getaddrinfo
from typing import Any, cast

import httpcore2
import httpx2
from django.conf import settings
from django.db import close_old_connections, connection
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from common.errors import Refusal

MAX_ANSWER_BYTES = 8 * 1024 * 1024
MOST_BYTES_HELD = 64 * 1024
PRIVATE_ADDRESS = _("This address is on a private network. The operator can allow it in PRIVATE_HOSTS_ALLOWED.")
NOT_A_URL = _("Enter a full address that starts with http:// or https://.")

_deadline: ContextVar[float] = ContextVar("deadline")
_latest_start: ContextVar[datetime | None] = ContextVar("latest_start", default=None)


class PrivateAddress(httpx2.ConnectError):
    pass


class UnacceptableAnswer(httpx2.ReadError):
    pass


class AnswerTooLarge(UnacceptableAnswer):
    pass


@cache
def client(*, trusted: bool, for_models: bool = False) -> httpx2.Client:
    """The shared client for the operator's URLs (`trusted`) or for those that a clinic entered.

    Models have their own: their calls keep many connections open, and each request walks all of its client's.
    """
    no_cookies = CookieJar(DefaultCookiePolicy(allowed_domains=[]))  # keep no cookies: all clinics share this client
    return httpx2.Client(transport=_Transport(trusted=trusted), timeout=15, cookies=no_cookies, trust_env=False)


@contextmanager
def starting_by(moment: datetime) -> Iterator[None]:
    """Write no request after `moment`, however long the process was stopped on the way to it."""
    token = _latest_start.set(moment)
    try:
        yield
    finally:
        _latest_start.reset(token)


def check_url(url: str, *, field: str) -> None:
    """Refuse early what could never be called. Names are checked again at each connection, as DNS can change."""
    try:
        parsed = httpx2.URL(url)
        host = parsed.host
    except (httpx2.InvalidURL, ValueError) as error:
        raise Refusal(NOT_A_URL, field=field) from error
    if parsed.scheme not in ("http", "https") or not host or (parsed.port or 0) > 65535:
        raise Refusal(NOT_A_URL, field=field)
    port = parsed.port or (443 if parsed.scheme == "https" else 80)
    with suppress(ValueError):  # a name, not an address
        if not _is_allowed(host, port, "127.0.0.1" if host == "localhost" else host):
            raise Refusal(PRIVATE_ADDRESS, field=field)


def explain(error: httpx2.HTTPError) -> str | Promise:
    """What went wrong, for staff. The error's own text may hold the address, and with it a secret."""
    if isinstance(error, PrivateAddress):
        return PRIVATE_ADDRESS
    if isinstance(error, httpx2.TimeoutException):
        return _("It did not answer in time.")
    if isinstance(error, UnacceptableAnswer):
        return _("Its answer was too large or compressed.")
    return _("It could not be reached.")


def _is_allowed(host: str, port: int, address: str) -> bool:
    if {host.lower(), f"{host.lower()}:{port}"} & set(settings.PRIVATE_HOSTS_ALLOWED):
        return True
    ip = ipaddress.ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_global and not ip.is_multicast


def _time_left() -> float:
    return max(_deadline.get() - time.monotonic(), 0.000001)


class _Stream(httpcore2.NetworkStream):
    """Counts every wait against one deadline, so that an answer sent a byte at a time still ends."""

    def __init__(self, inner: httpcore2.NetworkStream) -> None:
        self.inner, self.unsent = inner, b""

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        with suppress(httpcore2.WriteError):  # the server may have refused early, and said why
            self._send()
        if time.monotonic() >= _deadline.get():
            raise httpcore2.ReadTimeout("The answer took too long")
        return self.inner.read(max_bytes, _time_left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        """A request's head waits for its body, so that the two leave in one packet."""
        self.unsent += buffer
        if len(self.unsent) > MOST_BYTES_HELD:
            self._send()

    def _send(self) -> None:
        unsent, self.unsent = self.unsent, b""
        if unsent and (latest := _latest_start.get()) and timezone.now() > latest:
            raise httpcore2.WriteTimeout("It is too late to begin")
        self.inner.write(unsent, _time_left())

    def close(self) -> None:
        self.inner.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        return _Stream(self.inner.start_tls(ssl_context, server_hostname, _time_left()))

    def get_extra_info(self, info: str) -> Any:
        return self.inner.get_extra_info(info)


class _Backend(httpcore2.SyncBackend):
    def __init__(self, *, trusted: bool) -> None:
        self.trusted = trusted

    def connect_tcp(self, host: str, port: int, *args: Any, **kwargs: Any) -> httpcore2.NetworkStream:
        try:
            addresses = [str(found[4][0]) for found in getaddrinfo(host, port, type=SOCK_STREAM)]
        except (OSError, UnicodeError) as error:
            raise httpcore2.ConnectError("The host name was not found") from error
        if not self.trusted and not all(_is_allowed(host, port, address) for address in addresses):
            raise PrivateAddress(str(PRIVATE_ADDRESS))
        # Connect to the addresses that were checked: a second look-up could give others.
        for address in addresses[:-1]:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return _Stream(super().connect_tcp(address, port, _time_left() / 2))
        return _Stream(super().connect_tcp(addresses[-1], port, _time_left()))


class _Transport(httpx2.HTTPTransport):
    def __init__(self, *, trusted: bool) -> None:
        self._pool = httpcore2.ConnectionPool(
            ssl_context=httpx2.create_ssl_context(),
            max_connections=None,
            max_keepalive_connections=64,
            keepalive_expiry=4,  # below Node's 5 s, or a gateway may close a connection just as we reuse it
            network_backend=_Backend(trusted=trusted),
        )

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        if connection.in_atomic_block:
            raise RuntimeError("A network call inside a transaction would hold its locks while it waits")
        close_old_connections()  # hands a pooled connection back for the length of the call
        _deadline.set(time.monotonic() + request.extensions["timeout"]["read"])
        request.headers["Accept-Encoding"] = "identity"
        body, limit = bytearray(), request.extensions.get("max_bytes", MAX_ANSWER_BYTES)
        with closing(super().handle_request(request)) as response:
            if response.headers.get("Content-Encoding", "identity") != "identity":
                raise UnacceptableAnswer("The answer is compressed, so its size cannot be bounded")
            for chunk in cast(httpx2.SyncByteStream, response.stream):
                body += chunk
                if len(body) > limit:
                    raise AnswerTooLarge(f"The answer is larger than {limit} bytes")
        return httpx2.Response(response.status_code, headers=response.headers, stream=httpx2.ByteStream(bytes(body)))
