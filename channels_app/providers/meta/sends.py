"""The part of a send's body that differs with the kind of message."""

from typing import Any

from django.utils import translation
from django.utils.translation import gettext as _

from channels_app.models import Kind, Message
from channels_app.providers.base import FilledTemplate
from channels_app.providers.events import choice_id
from channels_app.providers.files import safe_name
from common.text import numbered

MAX_BUTTONS, BUTTON_TITLE = 3, 20
MAX_ROWS, ROW_TITLE, ROW_DESCRIPTION = 10, 24, 72
INTERACTIVE_BODY = 1024


def content_of(message: Message, media_id: str) -> tuple[str, Any]:
    """The type, and what goes under that key."""
    match message.kind:
        case Kind.TEXT:
            if interactive := _interactive(message):
                return "interactive", interactive
            return "text", {"body": message.text, "preview_url": False}
        case Kind.REACTION:
            return "reaction", {"message_id": message.refers_to, "emoji": message.text}
        case Kind.LOCATION:
            return "location", message.details["location"]
        case Kind.CONTACT:
            return "contacts", [_card(**card) for card in message.details["contacts"]]
    media = {"id": media_id}
    if message.text and message.kind not in (Kind.AUDIO, Kind.STICKER):
        media["caption"] = message.text
    if message.kind == Kind.DOCUMENT:
        media["filename"] = message.media.file_name or safe_name(message)
    return message.kind, media


def _card(name: str, phone: str) -> dict[str, Any]:
    return {"name": {"formatted_name": name, "first_name": name}, "phones": [{"phone": phone, "wa_id": phone[1:]}]}


def _interactive(message: Message) -> dict[str, Any] | None:
    """Buttons if the options fit on them, else a list. What fits neither stays numbered text."""
    labels = message.details.get("choices", [])
    if not 0 < len(labels) <= MAX_ROWS:
        return None
    question = message.text.removesuffix(numbered("", labels)).strip()
    are_short = len(labels) == len(set(labels)) <= MAX_BUTTONS and all(len(label) <= BUTTON_TITLE for label in labels)
    if are_short and 0 < len(question) <= INTERACTIVE_BODY:
        buttons = [
            {"type": "reply", "reply": {"id": choice_id(number), "title": label}}
            for number, label in enumerate(labels, 1)
        ]
        return {"type": "button", "body": {"text": question}, "action": {"buttons": buttons}}
    if len(message.text) > INTERACTIVE_BODY:
        return None
    with translation.override(message.chat.contact.spoken_language):
        rows = [_row(number, label) for number, label in enumerate(labels, 1)]
        action = {"button": _("Choose"), "sections": [{"title": _("Options"), "rows": rows}]}
    # The rows hide behind a button, so the text keeps its numbered lines.
    return {"type": "list", "body": {"text": message.text}, "action": action}


def _row(number: int, label: str) -> dict[str, str]:
    if len(label) <= ROW_TITLE:
        return {"id": choice_id(number), "title": label}
    title = _("Option %(number)s") % {"number": number}
    return {"id": choice_id(number), "title": title, "description": label[:ROW_DESCRIPTION]}


def template_of(template: FilledTemplate) -> dict[str, Any]:
    parameters = [
        {"type": "text", "text": value, **({"parameter_name": name} if name else {})}
        for name, _fact, value in template.values
    ]
    components: list[dict[str, Any]] = [{"type": "body", "parameters": parameters}] if parameters else []
    for index in range(template.buttons):
        payload = {"type": "payload", "payload": choice_id(index + 1)}
        components.append({"type": "button", "sub_type": "quick_reply", "index": str(index), "parameters": [payload]})
    return {"name": template.name, "language": {"code": template.language}, "components": components}
