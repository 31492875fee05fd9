"""Messages as other systems see them: in the API, in events and in calls to an agent."""

from typing import Any, Literal, Self

from pydantic import BaseModel

from channels_app.models import Chat, Kind, Media, Message, Origin, Status
from tenants.api.ids import public_id
from tenants.events.emitting import emit, utc
from tenants.scope import current_clinic

SOURCES = {Origin.CONTACT: "contact", Origin.HUMAN: "device", Origin.HISTORY: "history"}
PUBLIC_STATUSES = {Status.UNKNOWN: Status.IN_FLIGHT, Status.CANCELLED: Status.FAILED, Status.PLAYED: Status.READ}


class Payload(BaseModel):
    def sent(self) -> dict[str, Any]:
        """As JSON data. Optional fields are left out when they are empty or false."""
        return self.model_dump(mode="json", exclude_defaults=True)


class MediaObject(Payload):
    id: str
    kind: str
    url: str
    mime: str = ""
    size: int = 0
    file_name: str = ""
    seconds: int = 0
    ptt: bool = False

    @classmethod
    def of(cls, media: Media, message: Message) -> Self:
        media_id = public_id("med", media.pk)
        return cls(
            id=media_id,
            kind=message.kind,
            url=f"/v1/instances/{public_id('inst', message.instance_id)}/media/{media_id}",
            **{name: getattr(media, name) for name in ("mime", "size", "file_name", "seconds", "ptt")},
        )


class MessageObject(Payload):
    id: str
    chat: str
    from_me: bool
    source: Literal["contact", "api", "device", "history"]
    origin: str
    type: str
    timestamp: str
    status: str
    error: str = ""
    client_message_id: str = ""
    wa_message_id: str = ""
    sender: str = ""
    is_group: bool = False
    push_name: str = ""
    text: str = ""
    transcribed: bool = False
    reply_to: str = ""
    reaction_to: str = ""
    choice_id: str = ""
    revoked: bool = False
    forwarded: bool = False
    ad: dict[str, str] = {}
    mentions: list[str] = []
    media: MediaObject | None = None
    location: dict[str, Any] = {}
    contacts: list[dict[str, Any]] = []

    @classmethod
    def of(cls, message: Message, chat: Chat) -> Self:
        from_me, gone = not message.is_from_contact, message.deleted_at is not None
        status = PUBLIC_STATUSES.get(Status(message.status), message.status)
        has_media = message.kind in Kind.with_files() and not gone and hasattr(message, "media")
        unsent = from_me and status not in (Status.RECEIVED, Status.SENT, Status.DELIVERED, Status.READ)
        details = {"sender": "" if from_me else chat.jid, **({} if gone else message.details)}
        return cls.model_validate(
            {
                **details,
                "id": public_id("msg", message.pk),
                "chat": chat.jid,
                "from_me": from_me,
                "source": SOURCES.get(Origin(message.origin), "api"),
                "origin": message.origin,
                "type": message.kind,
                "timestamp": utc(message.written_at),
                "status": status,
                "error": f"{message.error_code}: {message.error}" if status == Status.FAILED else "",
                "client_message_id": message.client_message_id,
                "wa_message_id": "" if unsent else message.provider_id,
                "is_group": chat.contact.is_group,
                "text": "" if gone else message.text,
                "reaction_to" if message.kind == Kind.REACTION else "reply_to": message.refers_to,
                "revoked": gone,
                "media": MediaObject.of(message.media, message) if has_media else None,
            }
        )


def received_event_id(message: Message) -> str:
    """The id shared by the message's event and by the agent call that it triggers."""
    return f"evt_{public_id('msg', message.pk)}"


def may_be_announced(message: Message) -> bool:
    return current_clinic().has_webhooks is not False and not (
        message.instance.traits.is_simulated or message.is_private
    )


def announce(event_type: str, message: Message, **overrides: Any) -> None:
    if may_be_announced(message):
        emit(
            event_type,
            lambda: {**MessageObject.of(message, message.chat).sent(), **overrides},
            instance_id=message.instance_id,
            event_id=received_event_id(message) if event_type == "message.received" else "",
        )


def announce_about(event_type: str, chat: Chat, message: Message | None, **facts: Any) -> None:
    """An event about what the assistant did, or failed to do, with `message`."""
    if not chat.instance.traits.is_simulated:
        ids = {"message_id": public_id("msg", message.pk), "wa_message_id": message.provider_id} if message else {}
        emit(event_type, lambda: {"chat": chat.jid, **ids, **facts}, instance_id=chat.instance_id)
