"""The search of messages, on either database."""

import re
import unicodedata
from typing import Any

from django.db import connection
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from channels_app.models import Chat, Kind, Message
from channels_app.search import postgresql, sqlite
from common.text import words_in

INDEXES: dict[str, Any] = {"postgresql": postgresql, "sqlite": sqlite}
WORD = re.compile(r"[^\W_]+")
MOST_WORDS = 8
# Up to this many chats, listing their messages is quicker than checking each match against them.
FEW_CHATS = 500
# Up to this many, checking a match against their ids is quicker than against their query.
MOST_LISTED = 5000
# Fewer letters than this begin too many words.
SHORTEST_BEGINNING = 3


def search_messages(
    chats: QuerySet[Chat], typed: str, *, limit: int, before: int = 0, is_narrowed: bool = False
) -> list[Message]:
    """The newest messages of `chats` that have every word. The last word may be only the beginning of one.

    `is_narrowed` says that `chats` picks them from a list of ids, which is too slow to do for each match.
    """
    words = [word for word in WORD.findall(unicodedata.normalize("NFC", typed)) if words_in(word)][:MOST_WORDS]
    if not words:
        return []
    most = FEW_CHATS + 1 if is_narrowed else MOST_LISTED
    listed = list(chats.values_list("pk", flat=True)[:most])
    if not listed:
        return []
    within: Any
    if len(listed) < most:
        within = Q(chat__in=listed)
    elif is_narrowed:  # inside a CASE, the database works the subquery out once
        within = Case(When(chat__in=chats.values("pk"), then=True), default=False)
    else:
        within = Exists(chats.filter(pk=OuterRef("chat")))
    shown = Message.objects.filter(within, is_private=False, deleted_at=None).exclude(kind=Kind.REACTION)
    shown = shown.filter(pk__lt=before) if before else shown
    index, is_open = INDEXES[connection.vendor], len(words[-1]) >= SHORTEST_BEGINNING
    ids = index.newest_ids(shown, words, is_open=is_open, are_few=len(listed) <= FEW_CHATS, limit=limit)
    return list(Message.objects.filter(pk__in=ids).select_related("chat__contact", "media").order_by("-pk"))


def install_index(apps: Any, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in INDEXES[editor.connection.vendor].INSTALL:
        editor.execute(statement, None)


def uninstall_index(apps: Any, editor: BaseDatabaseSchemaEditor) -> None:
    for statement in INDEXES[editor.connection.vendor].UNINSTALL:
        editor.execute(statement, None)
