"""What a provider declares and does. docs/contributor/providers.md walks through it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, ClassVar

import httpx2
from django.http import HttpResponse, JsonResponse, QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.models import Chat, ConnectionState, Instance, Kind, Message, Origin
from channels_app.models.traits import Traits
from channels_app.providers.events import Connection, Event, Written
from channels_app.providers.reading import id_at
from common import http
from common.errors import Refusal
from common.formatting import plain
from common.json_input import parse_json_object

MEGABYTE = 1024 * 1024
FILE_TIMEOUT = 45
# A gateway answers for its state from memory. While we wait to learn that it hangs, more sends are lost in it.
STATE_TIMEOUT = 5


class ProviderError(Refusal):
    """The provider said no, and asking again will not help. The text names no phone and no key."""

    code = "worker_error"
    status = 502


class NotOnWhatsApp(ProviderError):
    code = "invalid_number"
    status = 400


class WindowClosed(ProviderError):
    """Only an approved template may go to this person now."""

    code = "window_closed"


class OptedOut(ProviderError):
    """The person told the provider itself to stop our messages."""

    code = "opted_out"


class TryLater(ProviderError):
    """Nothing was sent, and another attempt may work."""


class Disconnected(TryLater):
    """The number is offline."""

    code = "instance_not_connected"
    status = 409
    state = ConnectionState.CLOSED


class Blocked(Disconnected):
    """The key or the account was refused, so nothing will go until someone has seen to it."""

    code = "worker_error"
    status = 502
    state = ConnectionState.BLOCKED


class OutcomeUnknown(ProviderError):
    """The request may or may not have been carried out."""


class NotAuthentic(Refusal):
    code = "forbidden"
    status = 403


@contextmanager
def safe_to_repeat() -> Iterator[None]:
    """For a call that sends nothing to anyone, so that a lost answer only means trying again."""
    try:
        yield
    except OutcomeUnknown as error:
        raise TryLater(str(error)) from error


@dataclass(frozen=True)
class Setting:
    """Something that a provider needs besides an address and a key. The admin and the API both get a field for it."""

    name: str
    label: StrOrPromise
    help: StrOrPromise = ""
    required: bool = False
    secret: bool = False
    pattern: str = r"[!-~]{1,200}"


@dataclass(frozen=True)
class Incoming:
    """A request to a number's webhook. `url` is built on PUBLIC_BASE_URL, as the provider saw it."""

    url: str
    query: QueryDict
    headers: Mapping[str, str]
    raw: bytes = b""


@dataclass(frozen=True)
class FilledTemplate:
    name: str
    language: str
    # Each has the parameter's name, which is empty where they go by position, the fact that fills it, and its value.
    values: list[tuple[str, str, str]]
    buttons: int


class Provider(Traits, ABC):
    """One way of reaching patients. What is not about the webhook may use the network and raise ProviderError."""

    # Setting it up.
    # False for a provider that only ever calls us: the admin then asks for no address or key.
    has_api: ClassVar[bool] = True
    usual_base_url: ClassVar[str] = ""
    # The label of the key's field, or None if the provider takes no key.
    key_label: ClassVar[StrOrPromise | None] = _("Access token")
    settings: ClassVar[Sequence[Setting]] = ()
    introduction: ClassVar[StrOrPromise] = ""
    licence_notice: ClassVar[StrOrPromise] = ""

    # What it can do.
    sendable: ClassVar[set[str]] = {Kind.TEXT}
    max_text_length: ClassVar[int] = 4096
    max_webhook_bytes: ClassVar[int] = MEGABYTE
    # Whether it delivers again a webhook that was refused.
    repeats_webhooks: ClassVar[bool] = False
    removes_reactions: ClassVar[bool] = True
    shows_typing: ClassVar[bool] = False
    # Whether a text goes out under the id that we gave it. If not, its echo is known by its words.
    keeps_our_ids: ClassVar[bool] = False
    sends_templates: ClassVar[bool] = False
    # Whether nothing but a template reaches someone who has not written in 24 hours.
    has_window: ClassVar[bool] = False
    transfers: ClassVar[bool] = False
    check_every: ClassVar[timedelta] = timedelta(minutes=10)

    def __init__(self, instance: Instance) -> None:
        self.instance = instance

    def tidy(self) -> None:
        """Fill in or respell the instance's settings before they are saved. May raise Refusal."""

    # The webhook. The secret in its address has been checked by the time that any of these runs.

    @property
    def webhook_headers(self) -> dict[str, str]:
        """What the provider must send with each webhook."""
        return {}

    def setup_values(self) -> dict[StrOrPromise, str]:
        """What a person may have to copy into the provider's own pages."""
        return {} if self.is_gateway else {_("Webhook address"): self.instance.webhook_url}

    def warnings(self) -> list[StrOrPromise]:
        """Warnings for staff about a set-up that works but should be improved."""
        return []

    def handshake(self, incoming: Incoming) -> HttpResponse:
        """Answer a GET."""
        raise NotAuthentic("This address takes only POST.")

    def authenticate(self, incoming: Incoming) -> None:
        """Check a signature or a header, and raise NotAuthentic."""

    def decode(self, incoming: Incoming) -> dict[str, Any]:
        return parse_json_object(incoming.raw)

    def route(self, incoming: Incoming) -> Iterator[tuple[Instance, dict[str, Any]]]:
        """Each part of the body with the number that it is for, which may be another clinic's."""
        yield self.instance, self.decode(incoming)

    @abstractmethod
    def parse(self, body: dict[str, Any]) -> list[Event]:
        """Read an authenticated body. What we have no use for gives no event."""

    def acknowledge(self) -> HttpResponse:
        return JsonResponse({"status": "ok"})

    def can_recover(self, event: Written) -> bool:
        """Whether this message would still reach us if its webhook were refused. If not, no rate applies to it."""
        return self.repeats_webhooks

    # The connection

    @abstractmethod
    def connect(self) -> Connection:
        """Make the number exist at the provider, point its webhook at us, and start pairing."""

    @abstractmethod
    def connection(self) -> Connection: ...

    def own_phone(self) -> str:
        """The number's phone, from a provider whose events do not show it. Empty if it cannot be asked."""
        return ""

    def missed_events(self, since: datetime) -> list[Event]:
        """The events since then, oldest first. A provider needs this unless it repeats a failed webhook for days."""
        return []

    def earliest_events(self, since: datetime) -> tuple[list[Event], datetime | None]:
        """The first few hundred events since then, however many follow, and the time from which any others do."""
        return [], None

    # Messages

    @abstractmethod
    def find_address(self, phone: str) -> str: ...

    @abstractmethod
    def send(self, message: Message, address: str) -> str:
        """Send, and return the provider's id for the message."""

    def send_template(self, message: Message, address: str, template: FilledTemplate) -> str:
        raise ProviderError("This provider has no templates.")

    def sent_as(self, message: Message, address: str) -> str | None:
        """Settle a send whose outcome is unknown: its id if it went, "" if not, None if the provider cannot tell."""
        return None

    def show_typing(self, address: str) -> None:
        """Show the typing indicator. It is only a courtesy, so keep its timeout short."""

    def mark_read(self, messages: Sequence[Message]) -> None:
        """Show the contact that these were read."""

    def download(self, locator: str, max_bytes: int) -> bytes:
        """Raises ProviderError, caused by `http.AnswerTooLarge`, for a file over `max_bytes`."""
        raise ProviderError("This provider has no files.")

    def transfer(self, chat: Chat, note: str) -> None:
        """Hand the conversation to the people who work in the provider's own inbox."""
        raise ProviderError("This provider has no inbox.")

    # For subclasses

    def plain_text(self, message: Message) -> str:
        """For a channel with no formatting. What a person or another system typed goes as it is."""
        return plain(message.text) if message.origin in (Origin.AGENT, Origin.AUTOMATIC) else message.text

    def request(self, method: str, url: str, **options: Any) -> httpx2.Response:
        """Return the response, whatever its status.

        With no response, raise the error that says whether the request may have been carried out.
        """
        names = {"provider": self.label}
        try:
            return http.client(trusted=self.instance.gateway_id is not None).request(method, url, **options)
        except http.PrivateAddress as error:
            raise ProviderError(http.PRIVATE_ADDRESS) from error
        except (httpx2.InvalidURL, httpx2.UnsupportedProtocol) as error:
            raise ProviderError(http.NOT_A_URL) from error
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            raise TryLater(gettext("%(provider)s could not be reached.") % names) from error
        except http.AnswerTooLarge as error:
            raise OutcomeUnknown(gettext("The answer from %(provider)s is too large.") % names) from error
        except httpx2.TimeoutException as error:
            raise OutcomeUnknown(gettext("%(provider)s did not answer in time.") % names) from error
        except httpx2.HTTPError as error:
            raise OutcomeUnknown(gettext("The connection to %(provider)s broke before its answer.") % names) from error

    def read(self, response: httpx2.Response) -> Any:
        """The JSON of a successful answer."""
        if not response.is_success:
            raise self.error(response)
        try:
            return response.json()
        except ValueError as error:
            problem = gettext("The answer is not JSON. Is this the address of %(provider)s?")
            raise OutcomeUnknown(problem % {"provider": self.label}) from error

    def id_in(self, answer: Any, *path: str) -> str:
        if found := id_at(answer, *path):
            return found
        raise OutcomeUnknown(gettext("The answer from %(provider)s names no message.") % {"provider": self.label})

    def fetch_file(self, url: str, max_bytes: int, **options: Any) -> bytes:
        response = self.request("GET", url, timeout=FILE_TIMEOUT, extensions={"max_bytes": max_bytes}, **options)
        if not response.is_success:
            raise Provider.error(self, response)  # a file's host says nothing about the account
        return response.content

    def check_size(self, size: int, max_bytes: int) -> None:
        if size > max_bytes:
            problem = gettext("The answer from %(provider)s is too large.") % {"provider": self.label}
            raise ProviderError(problem) from http.AnswerTooLarge(f"The file is larger than {max_bytes} bytes")

    def error(self, response: httpx2.Response) -> ProviderError:
        status = response.status_code
        text = gettext("%(provider)s answered with error %(status)s.") % {"provider": self.label, "status": status}
        if status == 504:  # a proxy that gave up waiting says nothing of what the provider went on to do
            return OutcomeUnknown(text)
        return TryLater(text) if status == 429 or status >= 500 else ProviderError(text)
