"""Who the running code acts for, and which records they look at. The audit trail listens."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.dispatch import Signal

from tenants.models import ApiKey, User

# An actor of None is Balcão itself: the receptionist, or a scheduled task.
actor: ContextVar[User | ApiKey | None] = ContextVar("actor", default=None)
# Sent with `instance` when a page or an API call shows one row.
row_opened = Signal()
# Sent with `rows` and an audit `action`, for what `post_save` does not tell: a bulk insert, a merge, a removal.
rows_written = Signal()


@contextmanager
def acting_as(who: User | ApiKey | None) -> Iterator[None]:
    token = actor.set(who)
    try:
        yield
    finally:
        actor.reset(token)
