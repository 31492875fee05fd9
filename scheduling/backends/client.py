"""The signed calls to another system's agenda. docs/integrator/outside-agenda.md is their contract."""

import hashlib
import json
from datetime import timedelta
from typing import Any, TypeVar
from uuid import uuid4

import httpx2
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, ValidationError

from common import http
from common.errors import Refusal
from common.round_trips import round_trip
from common.signed_calls import post_signed
from scheduling.errors import AgendaUnavailable, SlotTaken
from scheduling.models import Connector, RemoteWrite
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.events.webhooks import new_secret
from tenants.models import AttentionKind

TIMEOUT_SECONDS = 8
# A write still unrecorded after this long has been lost: the calls of any one change take less.
RECORDED_WITHIN = timedelta(minutes=2)
Answer = TypeVar("Answer", bound=BaseModel)


def save_connector(connector: Connector) -> str | None:
    """Save the connector. If its secret is empty, make one and return it: it is not shown again."""
    if connector.url or connector.enabled:
        http.check_url(connector.url, field="url")
    made = None if connector.secret else new_secret()
    connector.secret = made or connector.secret
    connector.save()
    return made


def read(connector: Connector, action: str, body: dict[str, Any], shape: type[Answer]) -> Answer:
    raw = json.dumps({"action": action, **body}, ensure_ascii=False).encode()
    return round_trip(raw, lambda: _post(connector, action, raw, str(uuid4()), shape))


def write(connector: Connector, action: str, body: dict[str, Any], shape: type[Answer], summary: str) -> Answer:
    """Ask the other system for a change.

    The request is noted before the call, and cleared only by the transaction that records its result, so that staff
    hear of a change that was lost.
    """
    raw = json.dumps({"action": action, **body}, ensure_ascii=False).encode()
    digest = hashlib.sha256(raw).hexdigest()

    def call() -> Answer:
        due_at = timezone.now() + RECORDED_WITHIN
        note = RemoteWrite.objects.filter(digest=digest).first()
        note = note or RemoteWrite.objects.create(digest=digest, summary=summary[:400], due_at=due_at)
        try:
            return _post(connector, action, raw, str(note.uid), shape)
        except AgendaUnavailable:
            report_unrecorded(note.pk)
            raise
        except Refusal:
            _strike_out(digest)
            raise

    answer = round_trip(raw, call)
    _strike_out(digest)
    return answer


def _strike_out(digest: str) -> None:
    for note in RemoteWrite.objects.filter(digest=digest):
        resolve(open_items(note))
        note.delete()


@transaction.atomic
def report_unrecorded(note_id: int) -> None:
    note = RemoteWrite.objects.filter(pk=note_id).first()
    if note:
        note.update(due_at=None)
        detail = gettext_lazy("It may have been made there, and it is not recorded here. The patient was not told.")
        ask_for_attention(AttentionKind.CHECK_AGENDA, note, detail)


def _post(connector: Connector, action: str, raw: bytes, call_id: str, shape: type[Answer]) -> Answer:
    trouble = _("The outside agenda gave no clear answer. %(cause)s")
    try:
        response = post_signed(
            connector.url,
            connector.secret,
            raw,
            event_id=call_id,
            event_type=f"agenda.{action}",
            user_agent="Balcao-Agenda/1",
            timeout=TIMEOUT_SECONDS,
        )
    except httpx2.HTTPError as error:
        raise AgendaUnavailable(trouble % {"cause": http.explain(error)}) from error
    if response.status_code == 409:
        raise SlotTaken
    if response.status_code != 200:
        raise AgendaUnavailable(trouble % {"cause": f"HTTP {response.status_code}"})
    try:
        return shape.model_validate_json(response.content)
    except ValidationError as error:
        field = ".".join(map(str, error.errors()[0]["loc"])) or "JSON"
        raise AgendaUnavailable(trouble % {"cause": _("Invalid field: %(field)s") % {"field": field}}) from error
