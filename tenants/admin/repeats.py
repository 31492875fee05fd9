"""Telling a double click or a reload from a new submission."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac

from tenants.models import AttemptCount

# Differs each time that a page is drawn: see admin/parts/once_field.html.
ONCE_FIELD = "_once"
REMEMBERED_FOR = timedelta(days=7)


def is_repeat(request: HttpRequest) -> bool:
    """Note the submission, and say if it was noted before. A rival waits for the first one to commit."""
    if not request.POST.get(ONCE_FIELD):
        return False
    fresh = {"count": 1, "until": timezone.now() + REMEMBERED_FOR}
    _row, is_new = AttemptCount.objects.get_or_create(key=_key(request), defaults=fresh)
    return not is_new


def forget_submission(request: HttpRequest) -> None:
    """It did nothing, so it may be sent again."""
    if request.POST.get(ONCE_FIELD):
        AttemptCount.objects.filter(key=_key(request)).delete()


@contextmanager
def forgotten_if_it_fails(request: HttpRequest) -> Iterator[None]:
    """For work outside a transaction, where no rollback takes the note away."""
    try:
        yield
    except Exception:
        forget_submission(request)
        raise


def _key(request: HttpRequest) -> str:
    # The values count too: going back and typing another name is a new submission.
    sent = repr([request.path, sorted(request.POST.lists())])
    return f"submission:{salted_hmac('submissions', sent, algorithm='sha256').hexdigest()}"
