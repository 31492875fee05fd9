"""Asking one endpoint: in its dialect, again after passing trouble, and with its usage recorded."""

import random
from time import monotonic, sleep
from types import TracebackType
from typing import Self

import httpx2
from pydantic import ValidationError

from agents.llm import budget
from agents.llm.answers import FILTERED, Answer
from agents.llm.apis import chat_api, responses_api, sdk
from agents.llm.apis.diagnosis import error_in
from agents.llm.apis.dialects import Dialect, dialect_of, learn_from
from agents.llm.encoding import Declaration
from agents.llm.endpoints import Endpoint
from agents.llm.errors import EndpointError, NoAnswer
from agents.llm.messages import Message
from agents.models import ModelUsage, Trouble
from channels_app.models import Chat
from tenants.scope import current_clinic

REQUEST_TIMEOUT = 30
MOST_RETRIES = 2
FIRST_PAUSE = 0.5
# A pause that leaves the model less than this to answer in is not worth taking.
LEAST_TIME_TO_ANSWER = 5
RETRIED = {Trouble.BUSY, Trouble.UNREACHABLE}


class Session:
    """The requests of one turn to one endpoint. Their usage is recorded once, however the `with` block ends."""

    def __init__(self, endpoint: Endpoint, chat: Chat | None, *, deadline: float, longest_pause: float) -> None:
        """`deadline` is on the monotonic clock. A provider that asks for more than `longest_pause` is given up on."""
        self.endpoint, self.chat, self.deadline, self.longest_pause = endpoint, chat, deadline, longest_pause
        self.used: list[ModelUsage] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, traceback: TracebackType | None) -> None:
        if self.used:
            ModelUsage.insert_compiled(*self.used)
        if self.endpoint.has_budget and (cost := sum(usage.cost for usage in self.used if usage.cost)):
            budget.spend(cost)

    def ask(self, messages: list[Message], tools: list[Declaration]) -> Answer:
        retries, tried = 0, set()
        while True:
            dialect = dialect_of(self.endpoint)
            tried.add(dialect)
            try:
                answer = self._request(dialect, messages, tools)
            except EndpointError as error:
                if error.trouble == Trouble.FILTERED:
                    raise NoAnswer(FILTERED) from error
                if learn_from(error, self.endpoint, dialect) and dialect_of(self.endpoint) not in tried:
                    continue
                if not self._pause_for_a_retry(error, retries):
                    raise
                retries += 1
            else:
                if answer.stopped:
                    raise NoAnswer(answer.stopped)
                return answer

    def _pause_for_a_retry(self, error: EndpointError, retries: int) -> bool:
        # The random part keeps chats that were refused together from coming back together.
        pause = max(error.retry_after or 0, FIRST_PAUSE * 2**retries * random.uniform(1, 1.5))
        affordable = min(self.longest_pause, self.deadline - monotonic() - LEAST_TIME_TO_ANSWER)
        if error.trouble not in RETRIED or retries == MOST_RETRIES or pause >= affordable:
            return False
        sleep(pause)
        return True

    def _request(self, dialect: Dialect, messages: list[Message], tools: list[Declaration]) -> Answer:
        endpoint, api, started = self.endpoint, responses_api if dialect.uses_responses else chat_api, monotonic()
        if started >= self.deadline:
            raise EndpointError(Trouble.SLOW)
        body = {"model": endpoint.model, **api.body(messages, tools, dialect.effort)}
        if dialect.temperature is not None:
            body["temperature"] = dialect.temperature
        if endpoint.account.is_openai:  # other servers refuse fields that they do not know
            body |= {"store": False, "prompt_cache_key": str(current_clinic().uid)}
        response = sdk.post(endpoint.account, api.ROUTE, body, timeout=min(REQUEST_TIMEOUT, self.deadline - started))
        try:
            answer = api.read(response.content)
        except ValidationError as error:
            raise self._unreadable(response) from error
        self._note_usage(answer, seconds=monotonic() - started)
        return answer

    def _unreadable(self, response: httpx2.Response) -> EndpointError:
        is_an_error = b'"error"' in response.content[:100]
        return error_in(response, self.endpoint.account) if is_an_error else EndpointError(Trouble.UNREADABLE)

    def _note_usage(self, answer: Answer, *, seconds: float) -> None:
        usage = ModelUsage(
            chat=self.chat,
            model=self.endpoint.model,
            input_tokens=answer.input_tokens,
            cached_tokens=answer.cached_tokens,
            output_tokens=answer.output_tokens,
            on_own_key=not self.endpoint.account.is_operators,
            duration_ms=round(seconds * 1000),
        )
        usage.cost = budget.cost_of(usage, self.endpoint.prices)
        self.used.append(usage)
