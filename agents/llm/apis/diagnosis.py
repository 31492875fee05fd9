"""Reading a provider's error: what kind of trouble it is, and its own explanation without any secret."""

import re
from contextlib import suppress
from typing import Any

import httpx2
from django.utils import timezone
from django.utils.http import parse_http_date_safe

from agents.llm.endpoints import Account
from agents.llm.errors import EndpointError
from agents.models import Trouble
from common.text import storable

LONGEST_EXPLANATION = 240
MOST_BYTES_READ = 64 * 1024
# Keys, even masked ones, the ids of accounts, and any other long token with a digit that is not a model's name.
SECRET = re.compile(
    r"\b(?:sk|gsk|org|proj|user)[-_][\w*.-]{6,}|\bAIza[\w-]+|\S*\*{3,}\S*|\b(?=[A-Za-z_]*\d)\w{24,}|(?<=[?&]key=)\S+"
)
# Providers disagree on statuses: Gemini refuses a key with 400, and llama.cpp refuses tools with 500.
TROUBLE_IN_WORDS = {
    Trouble.CREDIT: r"insufficient[_ ](?:quota|balance|credits)|credit balance is too low",
    Trouble.NO_TOOLS: (
        r"(?:not|n't) support (?:tool|function)|support tool use|requires --jinja|enable-auto-tool-choice"
        r"|(?:tools?|function).?(?:calling|use)?.? (?:is|are) not (?:supported|enabled)"
    ),
    Trouble.KEY: r"api[_ ]key[_ ](?:not valid|invalid)|invalid[_ ]api[_ ]key|pass a valid api key",
    Trouble.MODEL: (
        r"model_not_found|deploymentnotfound|(?:invalid|unknown|not a valid) model|\"message\": ?\"model: "
        r"|model.{0,80}(?:not found|not exist|decommissioned)"
    ),
    # Groq's answer when the model garbles a call. Another attempt usually works.
    Trouble.BUSY: r"tool_use_failed",
    Trouble.FILTERED: r"\"content_filter\"|content_policy_violation|requires moderation",
}
TROUBLE_IN_STATUS = {
    401: Trouble.KEY,
    402: Trouble.CREDIT,
    403: Trouble.KEY,
    404: Trouble.ADDRESS,
    405: Trouble.ADDRESS,
    408: Trouble.BUSY,
    429: Trouble.BUSY,
}


def error_in(response: httpx2.Response, account: Account) -> EndpointError:
    status, body = _status_of(response), response.text[:MOST_BYTES_READ].lower()
    by_status = Trouble.BUSY if status >= 500 else Trouble.REJECTED if status >= 400 else Trouble.ADDRESS
    by_words = (trouble for trouble, words in TROUBLE_IN_WORDS.items() if re.search(words, body))
    trouble = next(by_words, TROUBLE_IN_STATUS.get(status, by_status))
    said = " ".join(storable(_message_in(_json_of(response))).split())
    said = SECRET.sub("…", (said.replace(account.api_key, "…") if account.api_key else said)[: 4 * LONGEST_EXPLANATION])
    explanation = f"HTTP {status}: {said}".removesuffix(": ")[:LONGEST_EXPLANATION]
    return EndpointError(trouble, explanation, retry_after=_retry_after(response.headers))


def _status_of(response: httpx2.Response) -> int:
    """OpenRouter reports a failure behind it with a 200, and the real status in the body."""
    match response.is_success and _json_of(response):
        case {"error": {"code": int(status)}}:
            return status
    return 502 if response.is_success else response.status_code


def _json_of(response: httpx2.Response) -> Any:
    with suppress(ValueError, RecursionError):
        return response.json()


def _message_in(body: Any, depth: int = 5) -> str:
    """Only the message: the rest of an error may repeat the request, and with it a patient's words."""
    match body:
        case str():
            return body
        case {"msg": str(message), "loc": list(place)}:
            return f"{'.'.join(map(str, place))}: {message}"
        case [inner, *_] | {"error": inner} | {"message": inner} | {"detail": inner} if depth:
            return _message_in(inner, depth - 1)
    return ""


def _retry_after(headers: httpx2.Headers) -> float | None:
    """In seconds. The header holds either those or a date."""
    given = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]{1,9}(?:\.[0-9]+)?", given):
        return float(given)
    moment = parse_http_date_safe(given)
    return None if moment is None else max(moment - timezone.now().timestamp(), 0)
