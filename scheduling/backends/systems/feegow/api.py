"""Calling Feegow, and telling its kinds of no apart."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

import httpx2
from django.conf import settings
from django.utils.translation import gettext as _
from pydantic import TypeAdapter, ValidationError

from common import http
from common.text import fold, storable
from scheduling.backends.systems import base
from scheduling.backends.systems.base import unclear
from scheduling.errors import AgendaRefused, SlotTaken, TokenRejected

# A token is tried on this route before it is saved.
UNITS = "company/list-unity"
# A refusal says what it means only in its text. These match it folded.
NOT_FOUND = re.compile(r"nao (existe|ha |(foi )?encontrad)|nenhum|selecionado e invalido|validation\.exists")
TAKEN = re.compile("ocupad")


class NotFound(AgendaRefused):
    pass


class Api:
    """Each call returns the answer's `content`, checked against `shape`. A parameter that is "" is not sent."""

    def __init__(self, token: str) -> None:
        self.token = token

    def rows(self, path: str, shape: Any, **query: Any) -> list[Any]:
        """Feegow may refuse a search that finds nothing."""
        try:
            return self.get(path, list[shape], **query)
        except NotFound:
            return []

    def get(self, path: str, shape: Any, **query: Any) -> Any:
        return self._call("GET", path, shape, params=_filled(query))

    def post(self, path: str, shape: Any, **body: Any) -> Any:
        return self._call("POST", path, shape, json=_filled(body))

    def _call(self, method: str, path: str, shape: Any, **request: Any) -> Any:
        headers = {"x-access-token": self.token, "Accept": "application/json"}
        try:
            response = http.client(trusted=True).request(
                method, f"{settings.FEEGOW_BASE_URL}/{path}", headers=headers, timeout=base.TIMEOUT_SECONDS, **request
            )
        except httpx2.HTTPError as error:
            raise unclear(http.explain(error)) from error
        if response.status_code in (401, 403):
            raise self._why_denied(path)
        try:
            return _adapter(shape).validate_python(_content_of(response))
        except ValidationError as error:
            raise unclear(error) from None  # its text holds the patient's details

    def _why_denied(self, path: str) -> AgendaRefused:
        """A token's routes are released one by one, so one that is denied here may still work."""
        if path == UNITS:
            return TokenRejected(_("Feegow does not accept the token. Ask Feegow's master user for a new one."))
        self.get(UNITS, Any)
        text = _("The token may not use %(route)s. Ask Feegow's master user to release it.")
        return AgendaRefused(text % {"route": path})


def _content_of(response: httpx2.Response) -> Any:
    status, body = response.status_code, None
    with suppress(ValueError):
        body = response.json()
    if status == 200 and isinstance(body, list):  # the older docs show some lists with no envelope
        return body
    if not isinstance(body, dict) or status not in (200, 409, 422):
        raise unclear(f"HTTP {status}")
    if status == 200 and body.get("success") is True:
        return body.get("content")
    if status == 200 and body.get("success") is not False:
        raise unclear(_("Invalid field: %(field)s") % {"field": "success"})
    # A 422 has no envelope: it maps each field to its complaints.
    said = body.get("content") or body.get("message") or "; ".join(f"{name}: {why}" for name, why in body.items())
    reason = storable(str(said))[:300]
    if status != 422 and TAKEN.search(fold(reason)):
        raise SlotTaken
    refusal = NotFound if NOT_FOUND.search(fold(reason)) else AgendaRefused
    raise refusal(_("Feegow refused: %(reason)s") % {"reason": reason})


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value != ""}
