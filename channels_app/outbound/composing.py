"""A message that another system or an outside agent wants sent, or a file from staff: checked first, then queued."""

import hashlib
import json
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.contacts.records import chat_with
from channels_app.conversations.chats import relock
from channels_app.conversations.silence import interrupt, note_answer, take_over
from channels_app.media.uploads import Upload, load_upload
from channels_app.models import AgentHook, Chat, Instance, Kind, Lane, Message, Origin, SilenceReason
from channels_app.outbound.outbox import SendingSuspended, queue_message
from channels_app.outbound.send_rules import may_write_first, typing_time
from channels_app.providers.events import Party
from channels_app.providers.registry import provider_for
from common.errors import Conflict, Refusal
from tenants.api.ids import primary_key
from tenants.models import User

LONGEST_CAPTION = 1024


class OptedOut(Refusal):
    code = "forbidden"
    status = 403


@dataclass(frozen=True)
class Draft:
    # The request's fields, as `MessageBody` validates them.
    body: dict[str, Any]
    upload: Upload | None

    @property
    def kind(self) -> Kind:
        return Kind(self.body["type"])


def check_kind(instance: Instance, kind: str) -> None:
    provider = provider_for(instance)
    if kind not in provider.sendable:
        raise Refusal(f"{provider.label} cannot send messages of type {kind}.", field="type")


def prepare(instance: Instance, body: dict[str, Any]) -> Draft:
    """Check the message and load its file now, so that queueing it needs no network call."""
    check_kind(instance, body["type"])
    provider = provider_for(instance)
    if body["type"] == Kind.REACTION and not (body["reaction"]["emoji"] or provider.removes_reactions):
        raise Refusal(f"{provider.label} cannot remove a reaction.", field="reaction")
    has_file = body["type"] in Kind.with_files()
    return Draft(body, load_upload(Kind(body["type"]), body["media"]) if has_file else None)


def queue_draft(chat: Chat, draft: Draft, *, origin: Origin, **values: Any) -> Message:
    if chat.instance.is_suspended():
        raise SendingSuspended
    body, reaction = draft.body, draft.body.get("reaction", {})
    text = {Kind.TEXT: body.get("text"), Kind.REACTION: reaction.get("emoji")}.get(draft.kind, body.get("caption"))
    target = reaction["message_id"] if draft.kind == Kind.REACTION else body.get("reply_to")
    part = {Kind.LOCATION: "location", Kind.CONTACT: "contacts"}.get(draft.kind)
    message = queue_message(
        chat,
        text or "",
        origin=origin,
        kind=draft.kind,
        details={part: body[part]} if part else {},
        refers_to=_provider_id_of(chat, target) if target else "",
        delay=timedelta(milliseconds=body.get("delay_ms", 0)),
        **{**values, **({"typing_ms": body["typing_ms"]} if "typing_ms" in body else {})},
    )
    if draft.upload:
        media = draft.upload.as_media()
        media.message = message
        media.save()
    return message


def _provider_id_of(chat: Chat, named: str) -> str:
    found = chat.messages.filter(Q(pk=primary_key("msg", named)) | Q(instance=chat.instance, provider_id=named)).first()
    if found is None:
        raise Refusal("The message to quote or react to is not in this chat.")
    return found.provider_id


@transaction.atomic
def send_file_as_staff(chat: Chat, upload: Upload, text: str, *, by: User) -> Message:
    """Queue a file from staff, which takes over the chat as a reply does.

    A text that cannot be its caption follows it.
    """
    kind, provider = upload.usual_kind, provider_for(chat.instance)
    if kind not in provider.sendable:
        raise Refusal(_("%(provider)s cannot send this kind of file.") % {"provider": provider.label})
    relock(chat)
    take_over(chat, at=timezone.now(), by=by)
    caption = text if kind != Kind.AUDIO and len(text) <= LONGEST_CAPTION else ""
    message = queue_draft(chat, Draft({"type": kind, "caption": caption}, upload), origin=Origin.HUMAN, author=by)
    if text != caption:
        queue_message(chat, text, origin=Origin.HUMAN, author=by)
    return message


def send_for_api(instance: Instance, to: Party, body: dict[str, Any]) -> Message:
    """Queue a message, or return the one that its `client_message_id` already names."""
    client_id = body.get("client_message_id", "")
    content = [
        to.phone or to.alias,
        {name: value for name, value in body.items() if name not in ("to", "expires_after")},
    ]
    digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
    if first := _already_sent(instance, client_id, digest):
        return first
    draft = prepare(instance, body)
    try:
        return _queue_for_api(instance, to, draft, client_message_id=client_id, content_digest=digest)
    except IntegrityError:  # a concurrent request made the contact, or used the same id
        return _already_sent(instance, client_id, digest) or _queue_for_api(
            instance, to, draft, client_message_id=client_id, content_digest=digest
        )


def _already_sent(instance: Instance, client_id: str, digest: str) -> Message | None:
    named = Message.objects.filter(instance=instance, client_message_id=client_id).exclude(client_message_id="")
    first = named.first() if client_id else None
    if first and first.content_digest != digest:
        raise Conflict("It was already used for other content.", field="client_message_id")
    return first


@transaction.atomic
def _queue_for_api(instance: Instance, to: Party, draft: Draft, **values: Any) -> Message:
    chat = chat_with(instance, to)
    if not may_write_first(chat):
        raise OptedOut("This contact opted out, and can only be answered after writing again.")
    hook = AgentHook.of(instance)
    if hook.pause_on_api_send and hook.human_pause and draft.kind != Kind.REACTION:
        interrupt(chat, SilenceReason.STAFF, hook.human_pause)
        note_answer(chat, at=timezone.now())
    return queue_draft(
        chat,
        draft,
        origin=Origin.API,
        lane=Lane.LIVE if chat.is_warm else Lane.BULK,
        expires_at=timezone.now() + draft.body["expires_after"],
        typing_ms=0 if draft.kind == Kind.REACTION else typing_time(instance),
        **values,
    )
