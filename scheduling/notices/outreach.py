"""Writing first to a patient."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from channels_app.models import Chat, Lane, Message, Origin
from channels_app.outbound.approved_templates import CHOICE
from channels_app.outbound.outbox import draft, queue_notices
from channels_app.outbound.send_rules import typing_time
from common.text import numbered

# What an answer stands for, in the terms of the dialogue that will read it: a goal, and the ids that it concerns.
Meaning = dict[str, Any]
# For a question whose answer code takes before any responder. Whatever else they write starts afresh.
AFRESH: Meaning = {"goal": "menu"}


@dataclass
class NoticeContent:
    text: str
    # The kind of question that it asks, if any, and what that is about.
    asks: str = ""
    about: Meaning = field(default_factory=dict)
    # An answer with no label is understood but not listed.
    answers: list[tuple[str, Meaning]] = field(default_factory=list)
    # What the text was written from, for a provider that must send an approved template in its place.
    facts: dict[str, object] = field(default_factory=dict)
    # The approved template that staff chose, which `text` was filled from.
    template: dict[str, Any] = field(default_factory=dict)


def send(chat: Chat, content: NoticeContent, **options: Any) -> Message:
    queue_notices(parts := drafted(chat, content, **options))
    return parts[-1]


def drafted(
    chat: Chat,
    content: NoticeContent,
    *,
    kind: str,
    expires_at: datetime,
    ignores_quiet_hours: bool = False,
    is_awaited: bool = False,
    lane: Lane = Lane.REMINDER,
) -> list[Message]:
    """The notice's unsaved messages. The send queue checks consent and quiet hours again when they leave."""
    labels = [label for label, _meaning in content.answers if label]
    facts = {name: str(value) for name, value in content.facts.items() if value is not None}
    details: dict[str, Any] = {"notice": kind, "choices": labels, "facts": facts}
    if content.template:
        details[CHOICE] = content.template
    if is_awaited:
        details["is_awaited"] = True
    if content.asks:
        options = [meaning for _label, meaning in content.answers]
        # Stored messages hold the request under the key "wish".
        details["asks"] = {"kind": content.asks, "wish": content.about, "options": options}
    return draft(
        chat,
        numbered(content.text, labels),
        origin=Origin.AUTOMATIC,
        lane=lane,
        details=details,
        expires_at=expires_at,
        typing_ms=typing_time(chat.instance),
        ignores_quiet_hours=ignores_quiet_hours,
    )
