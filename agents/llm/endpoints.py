"""Which models may answer for a clinic, and in which order."""

from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import urlsplit

from django.conf import settings

from agents.llm import budget
from agents.models import Assistant
from common.text import digest_of

OPENAI = "https://api.openai.com/v1"
OPENAI_HOST = "api.openai.com"
# People paste the whole address from a provider's example.
CHAT_ROUTE = "/chat/completions"


@dataclass(frozen=True)
class Account:
    """An address and the key that belongs to it. Only the operator's address may be on a private network."""

    address: str
    api_key: str = field(repr=False)
    is_operators: bool = False

    @property
    def base_url(self) -> str:
        return (self.address or OPENAI).rstrip("/").removesuffix(CHAT_ROUTE)

    @property
    def is_openai(self) -> bool:
        """A regional address, such as eu.api.openai.com, counts."""
        return f".{urlsplit(self.base_url).hostname}".endswith(f".{OPENAI_HOST}")


@dataclass(frozen=True)
class Endpoint:
    account: Account
    model: str
    prices: budget.Prices = ()
    has_budget: bool = False
    temperature: float | None = None
    reasoning_effort: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any setting that could mend a failure, so that what was learnt of the old ones lapses."""
        account = self.account
        return digest_of(repr((account.base_url, account.api_key, self.model, self.temperature, self.reasoning_effort)))


def endpoints_for(assistant: Assistant) -> list[Endpoint]:
    """The main model, then those to fall back on. A clinic with its own model never falls back on the operator's."""
    has_budget, prices = budget.limit_of(assistant) is not None, budget.prices_of(assistant)
    own = Account(assistant.base_url, assistant.api_key)
    if assistant.has_own_model:
        model = assistant.model or settings.DEFAULT_MODEL
        found = [Endpoint(own, model, prices, has_budget, assistant.temperature, assistant.reasoning_effort)]
    else:
        # The clinic pays for its own fallback, which must not use up the operator's allowance.
        found, prices = _operators(has_budget), ()
    if found and assistant.fallback_model:
        apart = Account(assistant.fallback_base_url, assistant.fallback_api_key)
        account = apart if assistant.has_own_fallback else own
        found.append(Endpoint(account, assistant.fallback_model, prices, has_budget))
    return found


def _operators(has_budget: bool) -> list[Endpoint]:
    account = Account(settings.OPENAI_BASE_URL, settings.OPENAI_API_KEY, is_operators=True)
    if not (account.address or account.api_key):
        return []
    prices, tuning = tuple(settings.OPENAI_PRICES), (settings.OPENAI_TEMPERATURE, settings.OPENAI_REASONING_EFFORT)
    found = [Endpoint(account, settings.OPENAI_MODEL, prices, has_budget, *tuning)]
    if settings.OPENAI_FALLBACK_MODEL:
        apart = Account(settings.OPENAI_FALLBACK_BASE_URL, settings.OPENAI_FALLBACK_API_KEY, is_operators=True)
        account = apart if apart.address or apart.api_key else account
        prices = tuple(settings.OPENAI_FALLBACK_PRICES) or prices
        found.append(Endpoint(account, settings.OPENAI_FALLBACK_MODEL, prices, has_budget))
    return found


def affordable_endpoints(assistant: Assistant) -> list[Endpoint]:
    """The clinic's endpoints, or none once the month's budget is spent."""
    endpoints = endpoints_for(assistant)
    return [] if not endpoints or budget.is_spent(assistant) else endpoints
