"""A chat's messages, made ready to read."""

import re
from collections import defaultdict
from dataclasses import dataclass

from django import forms
from django.db.models import QuerySet
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from channels_app.models import Chat, Kind, Message, Origin, Status

PAGE = 50
MAX_TYPED = 4096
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
    Kind.UNKNOWN: "help",
}
STATUS_ICONS: dict[str, str] = {
    Status.SENT: "check",
    Status.DELIVERED: "done_all",
    Status.READ: "done_all",
    Status.FAILED: "error",
    Status.CANCELLED: "block",
}


class MessageForm(forms.Form):
    text = forms.CharField(max_length=MAX_TYPED)

    def clean_text(self) -> str:
        return self.cleaned_data["text"].replace("\r\n", "\n")

    @property
    def problem(self) -> str:
        return " ".join(map(str, self.errors["text"]))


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
        return self.message.origin == Origin.CONTACT

    @property
    def author(self) -> str:
        if self.message.origin == Origin.HUMAN:
            return str(self.message.author or _("Staff, from the phone"))
        return str(self.message.chat.contact) if self.is_from_contact else self.message.get_origin_display()

    @property
    def html(self) -> SafeString:
        return styled(self.message.text)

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


def read_transcript(chat: Chat, messages: QuerySet[Message]) -> Transcript:
    """The last page of `messages`, which are some of `chat`'s, in a fixed number of queries."""
    newest = list(messages.exclude(kind=Kind.REACTION).select_related("media", "author").order_by("-pk")[: PAGE + 1])
    page = newest[:PAGE][::-1]
    if not page:
        return Transcript([], has_earlier=False)
    quotes = chat.messages.filter(instance=chat.instance_id, provider_id__in=[message.refers_to for message in page])
    quoted = {message.provider_id: message for message in quotes}

    # Each side has one reaction to a message at most, and an empty one takes it back.
    reactions: dict[str, dict[bool, str]] = defaultdict(dict)
    reacting = chat.messages.filter(
        kind=Kind.REACTION, pk__gt=page[0].pk, refers_to__in=[message.provider_id for message in page]
    )
    for target, origin, emoji in reacting.order_by("pk").values_list("refers_to", "origin", "text"):
        reactions[target][origin == Origin.CONTACT] = emoji

    bubbles = [
        Bubble(message, quoted.get(message.refers_to), list(filter(None, reactions[message.provider_id].values())))
        for message in page
    ]
    return Transcript(bubbles, has_earlier=len(newest) > PAGE)
