"""How each model must be asked. A refusal says what it wants instead, so no list of models has to be kept."""

from dataclasses import dataclass, replace

from agents.llm.endpoints import Endpoint
from agents.llm.errors import PASSING, EndpointError


@dataclass(frozen=True)
class Dialect:
    temperature: float | None
    effort: str
    uses_responses: bool = False


# By fingerprint, for the life of the process. A refusal costs nothing but its round trip.
_learnt: dict[str, Dialect] = {}


def dialect_of(endpoint: Endpoint) -> Dialect:
    return _learnt.get(endpoint.fingerprint) or Dialect(endpoint.temperature, endpoint.reasoning_effort)


def learn_from(error: EndpointError, endpoint: Endpoint, tried: Dialect) -> bool:
    """Say whether the refusal has shown another way to ask."""
    other = None if error.trouble in PASSING else _suggested(error.explanation.lower(), endpoint, tried)
    if other:
        _learnt[endpoint.fingerprint] = other
    return other is not None


def _suggested(refusal: str, endpoint: Endpoint, tried: Dialect) -> Dialect | None:
    if tried.temperature is not None and "temperature" in refusal:
        return replace(tried, temperature=None)
    has_chosen_effort = tried.effort == endpoint.reasoning_effort
    by_responses = replace(tried, effort=tried.effort if has_chosen_effort else "", uses_responses=True)
    if not tried.uses_responses and ("v1/responses" in refusal or "responses api" in refusal):
        # With no reasoning, patients wait less. An effort that someone chose is kept.
        may_skip_reasoning = "'none'" in refusal and not (tried.effort or endpoint.reasoning_effort)
        return replace(tried, effort="none") if may_skip_reasoning else by_responses
    if tried.effort and any(word in refusal for word in ("reasoning", "effort", "thinking")):
        return replace(tried, effort="") if has_chosen_effort else by_responses
    return None
