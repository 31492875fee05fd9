"""The inbox's list of chats: its tabs, its search, and what each row shows."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.db.models import Min, OuterRef, QuerySet, Subquery, prefetch_related_objects
from django.http import QueryDict
from django.utils import formats, timezone
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from channels_app.admin.found_messages import FoundMessage
from channels_app.admin.people import contacts_named, with_patients
from channels_app.contacts.access import awaits_approval
from channels_app.contacts.records import matching_phone
from channels_app.conversations.silence import why_each_is_silent
from channels_app.conversations.snoozing import is_snoozed
from channels_app.models import Chat, Contact, Kind, Message, Origin, Silence
from channels_app.search.messages import search_messages
from common.id_lists import id_list
from common.text import storable, whole_number
from tenants.accounts.roles import reach_of
from tenants.attention import items_about
from tenants.models import AttentionItem, AttentionKind, Label, User

TABS = {"waiting": _("Waiting"), "mine": _("Mine"), "unread": _("Unread"), "all": _("All chats")}
SNOOZED = "snoozed"
PAGE = 30
MESSAGES_FOUND = 20
SEARCHED_FIRST = 1000
PREVIEW = 90
MOST_COUNTED = 99


@dataclass(frozen=True)
class ChatRow:
    chat: Chat
    last: Message | None
    silence: Silence | None
    # The most pressing thing that waits for a person here.
    item: AttentionItem | None

    @property
    def is_pending(self) -> bool:
        return awaits_approval(self.chat)

    @property
    def preview(self) -> str:
        if self.last is None:
            return ""
        return Truncator(self.last.text[: PREVIEW * 2].replace("*", "") or self.last.get_kind_display()).chars(PREVIEW)

    @property
    def when(self) -> str:
        moment = timezone.localtime(self.chat.last_message_at)
        days_ago = (timezone.localdate() - moment.date()).days
        return formats.date_format(moment, "TIME_FORMAT" if days_ago < 1 else "D" if days_ago < 7 else "DATE_FORMAT")


class ChatList:
    def __init__(self, user: User, query: QueryDict) -> None:
        self.user = user
        self.show = str(query["show"]) if query.get("show") in (*TABS, SNOOZED) else "all"
        self.search = storable(query.get("q", "")).strip()[:100]
        self.page = whole_number(query.get("p", ""))
        # The message from which the search of messages goes on.
        self.older = whole_number(query.get("older", ""))
        self.labels, asked = labels_to_choose(user), whole_number(query.get("label", ""))
        self.label = next((label.pk for label in self.labels if label.pk == asked), 0)
        # A professional's chats are costly to work out, so that is done once for the list's many queries.
        within_reach = reach_of(user).ids_of(Chat)
        self.is_narrowed = within_reach is not None
        chats = Chat.objects.all() if within_reach is None else Chat.objects.filter(pk__in=id_list(within_reach))
        # Leave out chats with no message: they exist only because a rule was set before anyone wrote.
        self.chats = chats.filter(last_message_at__isnull=False)

    @property
    def query(self) -> str:
        """The query string that keeps the list's tab, label, search and page in a link."""
        kept = {"show": self.show, "label": self.label, "q": self.search, "p": self.page, "older": self.older}
        return urlencode({name: value for name, value in kept.items() if value})

    def newest(self) -> datetime | None:
        return self._latest[0][0] if self._latest else None

    @cached_property
    def _latest(self) -> list[tuple[datetime | None, datetime | None]]:
        return list(self.chats.order_by("-last_message_at").values_list("last_message_at", "last_received_at")[:PAGE])

    def context(self) -> dict[str, Any]:
        waiting, start = self._waiting(), self.page * PAGE
        awake = self.chats.exclude(is_snoozed())
        tabs = {
            "waiting": awake.filter(pk__in=waiting),
            "mine": awake.filter(assignee=self.user),
            "unread": awake.filter(unread_count__gt=0),
            SNOOZED: self.chats.filter(is_snoozed()),
        }
        counts = {key: chats[: MOST_COUNTED + 1].count() for key, chats in tabs.items()}
        chosen = tabs.get(self.show, self.chats)
        chosen = chosen.filter(labels=self.label) if self.label else chosen
        order = "snoozed_until" if self.show == SNOOZED else "-last_message_at"
        needed = len(waiting) if self.show == "waiting" else start + PAGE + 1
        found = [] if self.older else self._found(chosen.order_by(order), needed)
        ids = (sorted(found, key=waiting.__getitem__) if self.show == "waiting" else found)[start : start + PAGE + 1]
        typed = "" if self.page else self.search
        are_all = chosen is self.chats and not self.is_narrowed
        said = search_messages(typed, chats=None if are_all else chosen, limit=MESSAGES_FOUND + 1, before=self.older)
        prefetch_related_objects(said, with_patients(self.user, "chat__contact__patients"))
        heard = max((received for _at, received in self._latest if received), default=None)
        return {
            "tabs": [(key, label, _capped(counts.get(key, 0))) for key, label in TABS.items()],
            "waiting_count": _capped(counts["waiting"]),
            "chat_rows": _rows(self.user, ids[:PAGE]),
            "has_more": len(ids) > PAGE,
            "snoozed_count": _capped(counts[SNOOZED]),
            "found_messages": [FoundMessage(message, self.search) for message in said[:MESSAGES_FOUND]],
            "older_than": said[MESSAGES_FOUND - 1].pk if len(said) > MESSAGES_FOUND else 0,
            "last_heard": str(heard.timestamp() if heard else 0),
        }

    def _waiting(self) -> dict[int, tuple[bool, datetime]]:
        """The chats that wait for a person, each with its place in line: the urgent, then the oldest."""
        pairing = items_about(Contact).filter(resolved_at=None, kind=AttentionKind.PAIRING).values("subject_id")
        unapproved = Chat.objects.filter(contact__in=pairing).values_list("pk", "last_message_at")
        back = Chat.objects.filter(snoozed_until__lte=timezone.now()).values_list("pk", "snoozed_until")
        line = {pk: (True, since) for pk, since in [*back, *unapproved] if since}
        items = items_about(Chat).filter(resolved_at=None).values_list("subject_id", "urgent")
        for pk, urgent, since in items.annotate(since=Min("created_at")).order_by("urgent"):
            line[pk] = (not urgent, since)
        return line

    def _found(self, chats: QuerySet[Chat], needed: int) -> list[int]:
        """The first chats that match the search, by the contact's phone or name, or by one of their patients' names."""
        by_phone = matching_phone(Contact.objects.all(), "phone", self.search)
        if by_phone is not None:
            chats = chats.filter(contact__in=by_phone.values("pk"))
        elif self.search:
            named = contacts_named(self.user, self.search)
            few = list(named[:SEARCHED_FIRST])
            is_rare = len(few) < SEARCHED_FIRST
            if not is_rare and len(found := self._named_among_the_first(chats)) >= needed:
                return found[:needed]
            chats = chats.filter(contact__in=id_list(filter(None, few)) if is_rare else named)
        return list(chats.values_list("pk", flat=True)[:needed])

    def _named_among_the_first(self, chats: QuerySet[Chat]) -> list[int]:
        """A common name fills a page from these, and the whole clinic would have too many of it to sort."""
        first = dict(chats.values_list("pk", "contact")[:SEARCHED_FIRST])
        named = set(contacts_named(self.user, self.search, among=first.values()))
        return [pk for pk, contact in first.items() if contact in named]


def labels_to_choose(user: User) -> list[Label]:
    """A professional sees the labels that their chats have, but not the clinic's list."""
    return list(Label.objects.all()) if user.has_perm("tenants.view_label") else []


def _capped(count: int) -> str:
    return f"{MOST_COUNTED}+" if count > MOST_COUNTED else str(count or "")


def _rows(user: User, ids: list[int]) -> list[ChatRow]:
    by_id = Chat.objects.select_related("contact", "instance__hook", "assignee").in_bulk(ids)
    chats = [by_id[pk] for pk in ids if pk in by_id]
    prefetch_related_objects(chats, with_patients(user, "contact__patients"), "labels")
    said = Message.objects.filter(chat=OuterRef("pk"), deleted_at=None, is_private=False)
    said = said.exclude(kind=Kind.REACTION).exclude(origin=Origin.HISTORY).order_by("-pk")
    last_ids = Chat.objects.filter(pk__in=ids).values_list(Subquery(said.values("pk")[:1]), flat=True)
    last = {message.chat_id: message for message in Message.objects.filter(pk__in=list(last_ids))}
    items = {item.subject_id: item for item in items_about(Chat).filter(resolved_at=None, subject_id__in=ids).reverse()}
    return [
        ChatRow(chat, last.get(chat.pk), silence, items.get(chat.pk))
        for chat, silence in zip(chats, why_each_is_silent(chats), strict=True)
    ]
