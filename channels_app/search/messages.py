"""The search of messages, on either database."""

import re
import unicodedata
from typing import Any

from django.db import connection
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Q, QuerySet

from channels_app.models import Chat, Instance, Kind, Message
from channels_app.search import postgresql, sqlite
from common.conditions import only_checked
from common.text import words_in

INDEXES: dict[str, Any] = {"postgresql": postgresql, "sqlite": sqlite}
WORD = re.compile(r"[^\W_]+")
MOST_WORDS = 8
# Up to this many chats, listing their messages is quicker than checking each match against them.
FEW_CHATS = 500
# Fewer letters than this begin too many words.
SHORTEST_BEGINNING = 3


def search_messages(
    typed: str, *, chats: QuerySet[Chat] | None = None, instance: Instance | None = None, limit: int, before: int = 0
) -> list[Message]:
    """The newest messages that have every word. The last word may be only the beginning of one."""
    words = [word for word in WORD.findall(unicodedata.normalize("NFC", typed)) if words_in(word)][:MOST_WORDS]
    if not words:
        return []
    shown, are_few = Q(is_private=False, deleted_at=None) & ~Q(kind=Kind.REACTION), False
    if instance:
        shown &= Q(instance=instance)
    if before:
        shown &= Q(pk__lt=before)
    if chats is not None:
        listed = list(chats.values_list("pk", flat=True)[: FEW_CHATS + 1])
        if not listed:
            return []
        are_few = len(listed) <= FEW_CHATS
        shown &= Q(chat__in=listed) if are_few else Q(only_checked(Q(chat__in=chats.values("pk"))))
    index, is_open = INDEXES[connection.vendor], len(words[-1]) >= SHORTEST_BEGINNING
    ids = index.newest_ids(shown, words, is_open=is_open, are_few=are_few, before=before, limit=limit)
    return list(Message.objects.filter(pk__in=ids).select_related("chat__contact", "media").order_by("-pk"))


def install_index(apps: Any, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in INDEXES[editor.connection.vendor].INSTALL:
        editor.execute(statement, None)


def uninstall_index(apps: Any, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in INDEXES[editor.connection.vendor].UNINSTALL:
        editor.execute(statement, None)
