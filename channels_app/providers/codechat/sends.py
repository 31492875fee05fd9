"""The request that sends each kind of message through CodeChat."""

from typing import Any

from channels_app.models import Kind, Message
from channels_app.providers.files import file_of


def carries_our_id(message: Message) -> bool:
    """Whether CodeChat sends this kind of message under our id. For other kinds it makes an id of its own."""
    return message.kind in (Kind.TEXT, Kind.LOCATION, Kind.CONTACT)


def send_request(message: Message, address: str) -> tuple[str, dict[str, Any]]:
    """The route, and the request's body as keyword arguments."""
    if message.kind in Kind.with_files():
        return _upload(message, address)
    target = message.target
    from_me = target is not None and not target.is_from_contact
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
    # Make the file name unique, because all of the gateway's tenants share one folder for uploads.
    files = {"attachment": file_of(message, f"-{message.provider_id[-10:]}")}
    # The route for voice notes labels any file as AAC, so another format goes as plain audio, under its own type.
    if message.media.ptt and message.kind == Kind.AUDIO and files["attachment"][2].startswith("audio/aac"):
        return "message/sendWhatsAppAudioFile", {"data": {"number": address}, "files": files}
    fields = {"number": address, "mediatype": message.kind, **({"caption": message.text} if message.text else {})}
    return "message/sendMediaFile", {"data": fields, "files": files}
