"""Requests through OpenAI's SDK, over our guarded HTTP client. The SDK is slow to load, so it loads on first use."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

import httpx2

from agents.llm.apis.diagnosis import error_in
from agents.llm.encoding import encoded
from agents.llm.endpoints import Account
from agents.llm.errors import EndpointError
from agents.models import Trouble
from common import http

if TYPE_CHECKING:
    from openai import OpenAI


def post(account: Account, route: str, body: dict[str, Any], *, timeout: float) -> httpx2.Response:
    """The SDK's typed methods walk every parameter first, which takes longer than the rest of a turn."""
    with _explaining_failures(account):
        options: Any = {"timeout": timeout, "headers": _headers(account)}
        url = account.base_url + route  # whole, or the SDK parses it three times to join it
        return _client(account).post(url, cast_to=httpx2.Response, content=encoded(body), options=options)


def transcribe(account: Account, *, timeout: float, **fields: Any) -> bytes:
    with _explaining_failures(account):
        transcriptions = _client(account).audio.transcriptions.with_raw_response
        return transcriptions.create(**fields, timeout=timeout, extra_headers=_headers(account)).content


def _headers(account: Account) -> dict[str, Any]:
    from openai import omit

    return {} if account.api_key else {"Authorization": omit}


@lru_cache(maxsize=1024)
def _client(account: Account) -> "OpenAI":
    return _client_class()(
        base_url=account.base_url,
        api_key=account.api_key or "none",  # given none, the SDK would read the operator's from the environment
        admin_api_key="",
        max_retries=0,  # `agents.llm.client` retries, within the turn's deadline
        http_client=http.client(trusted=account.is_operators, for_models=True),
    )


@cache
def _client_class() -> "type[OpenAI]":
    from openai import OpenAI

    class Client(OpenAI):
        @property
        def default_headers(self) -> dict[str, Any]:
            """Without those that the SDK takes from the operator's environment, which no clinic's server may see."""
            return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": self.user_agent}

    return Client


@contextmanager
def _explaining_failures(account: Account) -> Iterator[None]:
    import openai

    try:
        yield
    except openai.APITimeoutError as error:
        raise EndpointError(Trouble.SLOW) from error
    except openai.APIConnectionError as error:
        troubles = {http.PrivateAddress: Trouble.PRIVATE, http.AnswerTooLarge: Trouble.UNREADABLE}
        raise EndpointError(troubles.get(type(error.__cause__), Trouble.UNREACHABLE)) from error  # type: ignore[arg-type]
    except openai.APIStatusError as error:
        raise error_in(error.response, account) from error
    except httpx2.InvalidURL as error:
        raise EndpointError(Trouble.ADDRESS) from error
