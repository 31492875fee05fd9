"""Calling another system from inside a transaction, so that no change that it makes is lost."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, TypeVar

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy

from common.errors import Refusal
from common.round_trips import round_trip
from common.text import digest_of
from common.wakeups import wake
from scheduling.errors import AgendaRefused, AgendaUnavailable
from scheduling.models import Connector, RemoteWrite
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.models import AttentionKind
from tenants.scope import clinic_scope, current_clinic

# A write still unrecorded after this long has been lost: the calls of any one change take less.
RECORDED_WITHIN = timedelta(minutes=2)
READ_AGENDA = "scheduling.syncing.tasks.read_agenda"
Answer = TypeVar("Answer")


def read(method: Callable[..., Answer], *arguments: Any) -> Answer:
    return round_trip(_key(method, arguments), lambda: method(*arguments))


def read_soon() -> None:
    """Have a vendor's agenda read now. The row is written after the commit, since a reading locks it before a visit."""
    clinic = current_clinic()

    def ask() -> None:
        with clinic_scope(clinic):
            Connector.objects.filter(enabled=True).update(due_at=timezone.now())
        wake(READ_AGENDA, clinic.pk)

    transaction.on_commit(ask, robust=True)


def write(method: Callable[..., Answer], *arguments: Any, summary: str, **about: Any) -> Answer:
    """Ask the other system for a change. `about` has the note's fields that say which visit it is.

    The request is noted before the call, and cleared only by the transaction that records its result, so that staff
    hear of a change that was lost.
    """
    digest = _key(method, arguments)

    def call() -> Answer:
        due_at, earlier = timezone.now() + RECORDED_WITHIN, RemoteWrite.objects.filter(digest=digest).first()
        note = earlier or RemoteWrite(digest=digest, summary=summary[:400], **about)
        was_in_doubt, note.due_at = earlier is not None, due_at
        note.save()
        try:
            return method(*arguments, call_id=str(note.uid))
        except Refusal as refusal:
            is_clear = isinstance(refusal, AgendaRefused) and not was_in_doubt  # it says nothing of an earlier try
            if isinstance(refusal, AgendaUnavailable) and not is_clear:
                report_unrecorded(note.pk)
            else:
                _strike_out(digest)
            raise

    answer = round_trip(digest, call)
    _strike_out(digest)
    return answer


def _key(method: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    return digest_of(repr((method.__name__, arguments)))


def _strike_out(digest: str) -> None:
    for note in RemoteWrite.objects.filter(digest=digest):
        forget_write(note)


def forget_write(note: RemoteWrite) -> None:
    resolve(open_items(note))
    note.delete()


@transaction.atomic
def report_unrecorded(note_id: int) -> None:
    note = RemoteWrite.objects.filter(pk=note_id).first()
    if note:
        note.update(due_at=None)
        detail = gettext_lazy("It may have been made there, and it is not recorded here. The patient was not told.")
        ask_for_attention(AttentionKind.CHECK_AGENDA, note, detail)
