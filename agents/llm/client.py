"""One request to an OpenAI-compatible chat endpoint."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Annotated, Any

import httpx2
from django.conf import settings
from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from pydantic import AfterValidator, BaseModel, Field, ValidationError
from pydantic_core import to_json

from agents.llm import budget
from agents.models import Assistant, ModelUsage
from channels_app.models import Chat
from common import http
from common.text import storable
from tenants.scope import current_clinic

OPENAI = "https://api.openai.com/v1"
NOT_A_COMPLETION = _("The model's answer could not be read.")
TOO_SLOW = _("The model took too long to answer.")
Text = Annotated[str, AfterValidator(storable)]
Tokens = Annotated[int, Field(ge=0, lt=2**31)]


class ModelError(Exception):
    def __init__(self, cause: str | Promise) -> None:
        self.cause = cause


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    api_key: str = field(repr=False)
    model: str
    temperature: float | None
    reasoning_effort: str
    is_operators: bool
    prices: budget.Prices
    has_budget: bool


def endpoint_for(assistant: Assistant) -> Endpoint | None:
    """The clinic's own endpoint or the operator's, never a mix: the operator's key goes only to the operator's URL."""
    money = budget.prices_of(assistant), budget.limit_of(assistant) is not None
    if assistant.has_own_model:
        url, key, model = assistant.base_url or OPENAI, assistant.api_key, assistant.model or settings.DEFAULT_MODEL
        return Endpoint(url, key, model, assistant.temperature, assistant.reasoning_effort, False, *money)
    if settings.OPENAI_BASE_URL or settings.OPENAI_API_KEY:
        url, key, model = settings.OPENAI_BASE_URL or OPENAI, settings.OPENAI_API_KEY, settings.OPENAI_MODEL
        return Endpoint(url, key, model, settings.OPENAI_TEMPERATURE, settings.OPENAI_REASONING_EFFORT, True, *money)
    return None


def affordable_endpoint(assistant: Assistant) -> Endpoint | None:
    """The clinic's endpoint, or None if it has none or the month's budget is spent."""
    endpoint = endpoint_for(assistant)
    return None if endpoint is None or budget.is_spent(assistant) else endpoint


# The classes below are lenient, because compatible servers leave out or reshape much of an answer.
class Function(BaseModel):
    name: Text = ""
    arguments: Any = None

    @property
    def arguments_json(self) -> str:
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments or {})


class ToolCall(BaseModel):
    function: Function


class Answer(BaseModel):
    content: Text | None = None
    tool_calls: list[ToolCall] | None = None


class Choice(BaseModel):
    message: Answer
    finish_reason: str | None = None


class CacheUsage(BaseModel):
    cached_tokens: Tokens | None = None


class Usage(BaseModel):
    prompt_tokens: Tokens | None = None
    completion_tokens: Tokens | None = None
    prompt_tokens_details: CacheUsage | None = None


class Completion(BaseModel):
    choices: list[Choice] | None = None
    usage: Usage | None = None


@contextmanager
def metered(endpoint: Endpoint, chat: Chat | None) -> Iterator[Callable[..., Answer]]:
    """Yield a function that asks the model. Its usage is recorded once, however the block ends."""
    used: list[ModelUsage] = []

    def ask(messages: list[dict[str, Any]], tools: list[Any], *, timeout: float) -> Answer:
        started = time.monotonic()
        completion = _complete(endpoint, messages, tools, timeout)
        used.append(_usage_of(completion, endpoint, chat, seconds=time.monotonic() - started))
        if not completion.choices:
            raise ModelError(NOT_A_COMPLETION)
        choice = completion.choices[0]
        return Answer() if choice.finish_reason == "length" else choice.message  # half an answer is no answer

    try:
        yield ask
    finally:
        for record in used:
            record.insert_compiled()
        if endpoint.has_budget and (cost := sum(record.cost for record in used if record.cost)):
            budget.spend(cost)


def _complete(endpoint: Endpoint, messages: list[dict[str, Any]], tools: list[Any], timeout: float) -> Completion:
    body = {"model": endpoint.model, "messages": messages, "tools": tools, "parallel_tool_calls": False, "store": False}
    if endpoint.base_url == OPENAI:
        body["prompt_cache_key"] = str(current_clinic().uid)
    if endpoint.temperature is not None:
        body["temperature"] = endpoint.temperature
    if endpoint.reasoning_effort:
        body["reasoning_effort"] = endpoint.reasoning_effort
    try:
        return Completion.model_validate_json(_post(endpoint, body, timeout))
    except ValidationError as error:
        raise ModelError(NOT_A_COMPLETION) from error


def _usage_of(completion: Completion, endpoint: Endpoint, chat: Chat | None, *, seconds: float) -> ModelUsage:
    usage = completion.usage or Usage()
    record = ModelUsage(
        chat=chat,
        model=endpoint.model,
        input_tokens=usage.prompt_tokens or 0,
        cached_tokens=(usage.prompt_tokens_details or CacheUsage()).cached_tokens or 0,
        output_tokens=usage.completion_tokens or 0,
        duration_ms=round(seconds * 1000),
    )
    record.cost = budget.cost_of(record, endpoint.prices)
    return record


def _post(endpoint: Endpoint, body: dict[str, Any], timeout: float) -> bytes:
    """Post with plain HTTP: OpenAI's SDK adds a sixth to a turn's time, and a second to each process's start."""
    url, headers = f"{endpoint.base_url.rstrip('/')}/chat/completions", {"Content-Type": "application/json"}
    if endpoint.api_key:
        headers["Authorization"] = f"Bearer {endpoint.api_key}"
    client = http.client(trusted=endpoint.is_operators)
    try:
        response = client.post(url, content=to_json(body), headers=headers, timeout=timeout)
    except httpx2.TimeoutException as error:
        raise ModelError(TOO_SLOW) from error
    except http.PrivateAddress as error:
        raise ModelError(http.PRIVATE_ADDRESS) from error
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ModelError(_("The model could not be reached.")) from error
    if response.is_success:
        return response.content
    if response.status_code == HTTPStatus.UNAUTHORIZED:
        raise ModelError(_("The model refused its key."))
    if "insufficient_quota" in response.text:
        raise ModelError(_("The model's account has no credit left."))
    raise ModelError(format_lazy(_("The model answered with error {status}."), status=response.status_code))
