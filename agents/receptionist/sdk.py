"""The request itself. Importing the SDK takes most of a second, so only a process that calls a model does it."""

from functools import lru_cache
from typing import Any

import httpx2
import openai
from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from pydantic_core import to_json

from agents.receptionist.model import NOT_A_COMPLETION, TOO_SLOW, Endpoint, ModelError
from common import http


@lru_cache(maxsize=1024)
def _client(endpoint: Endpoint) -> openai.OpenAI:
    client = openai.OpenAI(
        base_url=endpoint.base_url,
        api_key=endpoint.api_key or "none",  # local servers take any key, and an empty one would be read from our env
        max_retries=0,
        http_client=http.client(trusted=endpoint.is_operators),
    )
    if not endpoint.is_operators:
        client.organization = client.project = None
    return client


def post_completion(endpoint: Endpoint, body: dict[str, Any], timeout: float) -> bytes:
    """Not by `chat.completions.create`, which walks the whole history and every tool, twice, in Python."""
    options: openai.RequestOptions = {"timeout": timeout, "follow_redirects": False}
    try:
        answer = _client(endpoint).post(
            "/chat/completions", content=to_json(body), cast_to=httpx2.Response, options=options
        )
    except openai.OpenAIError as error:
        raise ModelError(_explain(error)) from error
    return answer.content


def _explain(error: Exception) -> str | Promise:
    if isinstance(error, openai.APITimeoutError):
        return TOO_SLOW
    if isinstance(error.__cause__, http.PrivateAddress):
        return http.PRIVATE_ADDRESS
    if isinstance(error, openai.APIConnectionError):
        return _("The model could not be reached.")
    if isinstance(error, openai.AuthenticationError):
        return _("The model refused its key.")
    if isinstance(error, openai.APIStatusError):
        if error.code == "insufficient_quota":
            return _("The model's account has no credit left.")
        return format_lazy(_("The model answered with error {status}."), status=error.status_code)
    return NOT_A_COMPLETION
