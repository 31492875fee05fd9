"""The index on PostgreSQL: GIN over each message's folded words.

GIN gives every match, in no order. So each word is filed under its clinic and week, as `12/2931/exame`, and a search
goes back a week at a time until its page is full.
"""

import re
import unicodedata
from datetime import timedelta
from typing import Any

from django.db import connection
from django.db.models import BooleanField, F, Max, Min, Q, QuerySet
from django.db.models.expressions import RawSQL

from channels_app.models import Message
from common.conditions import only_checked
from tenants.scope import current_clinic

WEEK = timedelta(days=7)
# No more messages than these are quicker to read than to look up.
FEW_MESSAGES = 1000
# The index keeps 60 characters of a word, its clinic and week included.
LONGEST_WORD = 40
# A message is updated several times on its way in or out, and the index would take it again each time.
SETTLED = Q(due_at=None, awaits_turn=False)
UNSETTLED = Q(due_at__isnull=False) | Q(awaits_turn=True)
INSTALL = [
    """CREATE OR REPLACE FUNCTION message_shelf(clinic bigint, at timestamptz) RETURNS text
        LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$ BEGIN
            RETURN clinic || '/' || floor(date_part('epoch', at) / 604800) || '/';
        END $$""",
    # The cut keeps the vector under its limit of 1 MB.
    r"""CREATE OR REPLACE FUNCTION message_words(shelf text, said text) RETURNS tsvector
        LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 AS $$ BEGIN
            said := left(regexp_replace(normalize(said, NFKD), '[\u0300-\u036f]', '', 'g'), 65536);
            said := ltrim(regexp_replace(' ' || lower(said), '[^[:alnum:]]+', ' ' || shelf, 'g'));
            RETURN array_to_tsvector(string_to_array(said, ' ')::varchar(60)[]);
        END $$""",
    # Each week's look-up would read through a pending list.
    """CREATE INDEX IF NOT EXISTS message_words ON channels_app_message
        USING gin (message_words(message_shelf(clinic_id, created_at), text)) WITH (fastupdate = off)
        WHERE due_at IS NULL AND NOT awaits_turn""",
]
UNINSTALL = ["DROP FUNCTION IF EXISTS message_words, message_shelf CASCADE"]
# In a query, a slash stands for the shelf.
IN_ITS_TEXT = "message_words('/', text) @@ %s::tsquery"
IN_THE_WEEK = """message_words(message_shelf(clinic_id, created_at), text)
    @@ replace(%s, '/', message_shelf(%s, weeks.at))::tsquery"""


def newest_ids(shown: Q, words: list[str], *, is_open: bool, are_few: bool, before: int, limit: int) -> list[int]:
    *terms, last = _as_filed(" ".join(words))
    query = " & ".join([*map(_term, terms), _term(last, is_open=is_open)])
    messages = Message.objects.filter(shown)
    if are_few and not messages[FEW_MESSAGES:].exists():
        return _read(messages, query, limit)
    # These first, so that one that settles meanwhile is not missed.
    unsettled = _read(Message.objects.filter(UNSETTLED, only_checked(shown)), query, limit)
    return sorted({*unsettled, *_look_up(shown, query, before, limit)}, reverse=True)[:limit]


def _as_filed(text: str) -> list[str]:
    """Folded step by step as `message_words` does it. `words_in` goes further: its "weiss" would not find "Weiß"."""
    unaccented = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return re.findall(r"[^\W_]+", "".join(map(str.lower, unaccented)))


def _term(word: str, *, is_open: bool = False) -> str:
    return f"'/{word[:LONGEST_WORD]}'" + (":*" if is_open or len(word) > LONGEST_WORD else "")


def _read(messages: QuerySet[Message], query: str, limit: int) -> list[int]:
    return list(_newest(messages, IN_ITS_TEXT, [query], limit))


def _look_up(shown: Q, query: str, before: int, limit: int) -> list[int]:
    span = Message.objects.aggregate(first=Min("created_at"), last=Max("created_at"))
    if span["first"] is None:
        return []
    last = Message.objects.filter(pk=before).values_list("created_at", flat=True).first() or span["last"]
    # The plain manager: the words name the clinic, and its own index would be read through for each week.
    settled: QuerySet[Message] = QuerySet(Message).filter(SETTLED, only_checked(shown))
    of_week, values = _newest(settled, IN_THE_WEEK, [query, current_clinic().pk], limit).query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT found.* FROM generate_series(%s::timestamptz, %s, interval '-168 hours') weeks (at), "
            f"LATERAL ({of_week}) found LIMIT {limit}",
            [last + WEEK, span["first"] - WEEK, *values],
        )
        return [pk for (pk,) in cursor.fetchall()]


def _newest(messages: QuerySet[Message], matches: str, values: list[Any], limit: int) -> QuerySet[Message, int]:
    found = messages.filter(RawSQL(matches, values, BooleanField()))
    # Given the plain id, the planner may read every message in order, for a word that none has.
    return found.order_by(-F("pk")).values_list("pk", flat=True)[:limit]
