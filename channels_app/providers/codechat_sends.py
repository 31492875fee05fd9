"""The request that sends each kind of message through CodeChat."""

import mimetypes
from pathlib import PurePosixPath
from typing import Any

from django.utils.text import slugify

from channels_app.models import Kind, Message, Origin

USUAL_EXTENSIONS = {Kind.IMAGE: "jpg", Kind.VIDEO: "mp4", Kind.AUDIO: "ogg", Kind.STICKER: "webp", Kind.DOCUMENT: "bin"}


def carries_our_id(message: Message) -> bool:
    """On the other routes the gateway makes an id of its own."""
    return message.kind in (Kind.TEXT, Kind.LOCATION, Kind.CONTACT)


def send_request(message: Message, address: str) -> tuple[str, dict[str, Any]]:
    """The route, and the request's body as keyword arguments."""
    if message.kind in Kind.with_files():
        return _upload(message, address)
    target = message.chat.messages.filter(provider_id=message.refers_to).first() if message.refers_to else None
    from_me = target is not None and target.origin != Origin.CONTACT
    if message.kind == Kind.REACTION:
        key = {"id": message.refers_to, "remoteJid": address, "fromMe": from_me}
        return "message/sendReaction", {"json": {"reactionMessage": {"key": key, "reaction": message.text}}}

    # With our own id on it, the echo is known for ours even when it arrives before the call returns.
    options: dict[str, Any] = {"messageId": message.provider_id}
    if target:
        # Not `quotedMessageId`: the gateway looks that row up across all of its tenants.
        options["quotedMessage"] = {
            "keyId": target.provider_id,
            "keyFromMe": from_me,
            "keyRemoteJid": address,
            "messageType": "extendedTextMessage",
            "content": {"text": target.text},
        }
    route, content = _content(message)
    return route, {"json": {"number": address, **content, "options": options}}


def _content(message: Message) -> tuple[str, dict[str, Any]]:
    if message.kind == Kind.LOCATION:
        return "message/sendLocation", {"locationMessage": message.details["location"]}
    if message.kind == Kind.CONTACT:
        cards = [
            {"fullName": card["name"], "wuid": card["phone"].lstrip("+"), "phoneNumber": card["phone"]}
            for card in message.details["contacts"]
        ]
        return "message/sendContact", {"contactMessage": cards}
    return "message/sendText", {"textMessage": {"text": message.text}}


def _upload(message: Message, address: str) -> tuple[str, dict[str, Any]]:
    media, given = message.media, PurePosixPath(message.media.file_name)
    # The gateway takes the type from the extension, and all of its tenants share one folder for uploads.
    extension = slugify(given.suffix or mimetypes.guess_extension(media.mime.partition(";")[0]) or "")[:8]
    name = f"{slugify(given.stem)[:60] or message.kind}-{message.provider_id[-10:]}"
    with media.file.open("rb") as file:
        files = {"attachment": (f"{name}.{extension or USUAL_EXTENSIONS[Kind(message.kind)]}", file.read())}
    if media.ptt and message.kind == Kind.AUDIO:
        return "message/sendWhatsAppAudioFile", {"data": {"number": address}, "files": files}
    fields = {"number": address, "mediatype": message.kind, **({"caption": message.text} if message.text else {})}
    return "message/sendMediaFile", {"data": fields, "files": files}
