"""The index on PostgreSQL: GIN over each message's folded words, with its clinic as one word more."""

from django.db import connection
from django.db.models import QuerySet, Subquery
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce

from channels_app.models import Message, Origin
from common.text import words_in
from tenants.scope import current_clinic

SAMPLE, RECENT = 150, 1000
# With many chats, those are taken from the clinic's last messages, or all of these chats' would be read and sorted.
LAST_OF_THE_CLINIC = 20 * RECENT
INSTALL = [
    # A vector over 1 MB would be an error, and the message could not be stored.
    r"""CREATE FUNCTION message_words(clinic bigint, said text) RETURNS tsvector
        LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1000 AS $$ BEGIN
            said := left(regexp_replace(normalize(said, NFKD), '[\u0300-\u036f]', '', 'g'), 100000);
            RETURN to_tsvector('simple', regexp_replace(said, '[^[:alnum:]]+', ' ', 'g'))
                || array_to_tsvector(ARRAY['#' || clinic]);
        END $$""",
    # Each search reads through the pending list, so it is kept short.
    """CREATE INDEX message_words ON channels_app_message USING gin (message_words(clinic_id, text))
        WITH (gin_pending_list_limit = 256)""",
]
UNINSTALL = ["DROP FUNCTION message_words CASCADE"]
MATCHES = "message_words(clinic_id, text) @@ %s::tsquery"


def newest_ids(messages: QuerySet[Message], words: list[str], *, is_open: bool, are_few: bool, limit: int) -> list[int]:
    """GIN gives every match, in no order. So the latest messages are read first, and a common word needs no more."""
    terms = [f"#{current_clinic().pk}", *words_in(" ".join(words))]
    query = " & ".join(f"'{term}'" for term in terms) + (":*" if is_open else "")
    if are_few or _is_common(query):
        last = Message.objects.order_by("-pk").values("pk")[LAST_OF_THE_CLINIC : LAST_OF_THE_CLINIC + 1]
        latest = messages if are_few else messages.filter(pk__gt=Coalesce(Subquery(last), 0))
        found = _among_latest(latest, RECENT, query, limit)
        if len(found) == limit or (are_few and not messages[RECENT:].exists()):
            return found
    # The fences fix the plan. Left to guess, the planner may read every message for a word that none has.
    allowed, values = messages.filter(pk=RawSQL("hits.id", [])).values("pk").query.sql_with_params()
    return _ids(
        f"WITH matching AS MATERIALIZED (SELECT id FROM channels_app_message WHERE {MATCHES}) "
        f"SELECT id FROM (SELECT id FROM matching ORDER BY id DESC) hits WHERE EXISTS ({allowed} OFFSET 0)",
        [query, *values],
        limit,
    )


def _is_common(query: str) -> bool:
    """Whether the clinic's last messages have it. Notices come in long runs, so the rest are sampled apart."""
    samples = Message.objects.all(), Message.objects.exclude(origin=Origin.AUTOMATIC)
    return any(_among_latest(messages, SAMPLE, query, 1) for messages in samples)


def _among_latest(messages: QuerySet[Message], count: int, query: str, limit: int) -> list[int]:
    recent, values = messages.order_by("-pk").values("id", "clinic_id", "text")[:count].query.sql_with_params()
    return _ids(f"SELECT id FROM ({recent}) recent WHERE {MATCHES}", [*values, query], limit)


def _ids(select: str, values: list[str], limit: int) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(f"{select} ORDER BY id DESC LIMIT {limit}", values)
        return [pk for (pk,) in cursor.fetchall()]
