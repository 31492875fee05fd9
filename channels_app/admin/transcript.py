"""A chat's messages, made ready to read."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from channels_app.inbound.synced_history import history_of
from channels_app.models import Chat, Kind, Lane, Media, Message, Note, Origin, Status
from channels_app.providers.baileys import content
from common.phones import display_phone

PAGE = 50
NOTES_SHOWN = 200
STYLES = {
    tag: re.compile(rf"(?<![\w{mark}]){mark}(?!\s)([^{mark}\n]+)(?<!\s){mark}(?!\w)")
    for tag, mark in {"strong": r"\*", "em": "_", "s": "~"}.items()
}
KIND_ICONS: dict[str, str] = {
    Kind.IMAGE: "image",
    Kind.VIDEO: "videocam",
    Kind.AUDIO: "mic",
    Kind.DOCUMENT: "description",
    Kind.STICKER: "mood",
    Kind.LOCATION: "location_on",
    Kind.CONTACT: "person",
    Kind.CALL: "call",
    Kind.UNKNOWN: "help",
}
STATUS_ICONS: dict[str, str] = {
    Status.SENT: "check",
    Status.DELIVERED: "done_all",
    Status.READ: "done_all",
    Status.PLAYED: "done_all",
    Status.FAILED: "error",
    Status.CANCELLED: "block",
}


def styled(text: str) -> SafeString:
    """WhatsApp's *bold*, _italic_ and ~struck~ text. All else is escaped first, so these are the only tags."""
    html = str(escape(text))
    for tag, pattern in STYLES.items():
        html = pattern.sub(rf"<{tag}>\1</{tag}>", html)
    return mark_safe(html)


@dataclass(frozen=True)
class Bubble:
    message: Message
    quoted: Message | None
    reactions: list[str]

    @property
    def is_from_contact(self) -> bool:
        return self.message.is_from_contact

    @property
    def author(self) -> str:
        if self.message.origin == Origin.HUMAN:
            return str(self.message.author or _("Staff, from the phone"))
        if "by_the_app" in self.message.details:
            return str(_("Automatic greeting or away message"))
        if not self.is_from_contact:
            return self.message.get_origin_display()
        contact = self.message.chat.contact
        return self._group_member if contact.is_group else str(contact)

    @property
    def _group_member(self) -> str:
        sender = content.person(self.message.details.get("sender", ""))
        known = [self.message.details.get("push_name"), display_phone(sender.phone) if sender else ""]
        return " · ".join(filter(None, known)) or _("Someone in the group")

    @property
    def html(self) -> SafeString:
        # The text of a place or a card only repeats its name, and that of a tap is only its number.
        details = self.message.details
        text, choice = self.message.text or details.get("summary", ""), details.get("choice")
        return styled("" if self.place or self.cards else f"{text}. {choice}" if choice else text)

    @property
    def file(self) -> Media | None:
        """The file, unless it was deleted or could be viewed only once."""
        media = getattr(self.message, "media", None)
        return media if media and (media.file or media.locator) and not self.message.deleted_at else None

    @property
    def place(self) -> dict[str, Any]:
        return self.message.details.get("location", {})

    @property
    def map_url(self) -> str:
        latitude, longitude = self.place.get("latitude"), self.place.get("longitude")
        if latitude is None or longitude is None:
            return ""
        return f"https://www.openstreetmap.org/?mlat={latitude}&mlon={longitude}&zoom=17"

    @property
    def cards(self) -> list[dict[str, str]]:
        return self.message.details.get("contacts", [])

    @property
    def is_held(self) -> bool:
        """Whether it waits for the sending window, the warm-up or the end of quiet hours."""
        message = self.message
        is_untried = message.status == Status.QUEUED and not message.attempts and message.lane >= Lane.REMINDER
        return is_untried and message.due_at is not None and message.due_at > timezone.now()

    @property
    def kind_icon(self) -> str:
        return KIND_ICONS.get(self.message.kind, "")

    @property
    def status_icon(self) -> str:
        return STATUS_ICONS.get(self.message.status, "schedule")


@dataclass(frozen=True)
class Transcript:
    bubbles: list[Bubble]
    has_earlier: bool

    @property
    def newest_id(self) -> int:
        return max((bubble.message.pk for bubble in self.bubbles), default=0)


def read_transcript(chat: Chat, messages: QuerySet[Message]) -> Transcript:
    """The last page of `messages`, which are some of `chat`'s, in a fixed number of queries."""
    live = messages.exclude(kind=Kind.REACTION).exclude(origin=Origin.HISTORY)
    newest = list(live.select_related("media", "author").order_by("-pk")[: PAGE + 1])
    page = [*(history_of(chat) if len(newest) <= PAGE else []), *newest[:PAGE][::-1]]
    if not page:
        return Transcript([], has_earlier=False)
    quotes = chat.messages.filter(instance=chat.instance_id, provider_id__in=[message.refers_to for message in page])
    quoted = {message.provider_id: message for message in quotes if message.is_private == page[0].is_private}

    # Each side has one reaction to a message at most, and an empty one takes it back.
    reactions: dict[str, dict[bool, str]] = defaultdict(dict)
    reacting = chat.messages.filter(
        kind=Kind.REACTION,
        pk__gt=min(message.pk for message in page),
        refers_to__in=[message.provider_id for message in page],
    )
    for target, origin, emoji in reacting.order_by("pk").values_list("refers_to", "origin", "text"):
        reactions[target][origin == Origin.CONTACT] = emoji

    bubbles = [
        Bubble(message, quoted.get(message.refers_to), list(filter(None, reactions[message.provider_id].values())))
        for message in page
    ]
    return Transcript(bubbles, has_earlier=len(newest) > PAGE)


def page_end_around(chat: Chat, message: Message) -> int:
    """The `before` of a page that shows `message`, or 0 if the latest page does."""
    live = chat.messages.filter(is_private=False).exclude(kind=Kind.REACTION).exclude(origin=Origin.HISTORY)
    later = live if message.origin == Origin.HISTORY else live.filter(pk__gt=message.pk)
    ids = list(later.order_by("pk").values_list("pk", flat=True)[:PAGE])
    return ids[PAGE // 2] if len(ids) == PAGE else 0


def with_notes(chat: Chat, transcript: Transcript, before: int = 0) -> list[Bubble | Note]:
    """The page's messages, and among them what staff noted at the time."""
    notes = chat.notes.select_related("author").order_by("-pk")
    if transcript.has_earlier:
        notes = notes.filter(after_message__gte=transcript.bubbles[0].message.pk)
    if before:
        notes = notes.filter(after_message__lt=before)

    def place(row: Bubble | Note) -> tuple[int, int]:
        if isinstance(row, Note):
            return row.after_message, row.pk
        return 0 if row.message.origin == Origin.HISTORY else row.message.pk, 0

    return sorted([*transcript.bubbles, *notes[:NOTES_SHOWN]], key=place)
