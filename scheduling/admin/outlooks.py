"""Showing staff what becomes of the notices that they have just asked for."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _

from scheduling.notices.outlook import line_about, outlook_of
from scheduling.notices.plan import noting_notices

LEVELS = {"good": messages.INFO, "plain": messages.INFO, "warn": messages.WARNING, "bad": messages.ERROR}
MOST_NAMED = 10


@contextmanager
def showing_outlooks(request: HttpRequest) -> Iterator[None]:
    """Add a line to the next page for each notice that the block plans. Those that are not going come first."""
    with noting_notices() as planned:
        yield
    as_sent = {(each.kind, each.appointment.outing): each for each in planned}.values()  # a trip's go as one
    outlooks = sorted(((each, outlook_of(each)) for each in as_sent), key=lambda pair: -LEVELS[pair[1].tone])
    for reminder, outlook in outlooks[:MOST_NAMED]:
        messages.add_message(request, LEVELS[outlook.tone], line_about(reminder, outlook))
    if rest := outlooks[MOST_NAMED:]:
        counts = {"count": len(rest), "going": sum(outlook.tone == "good" for _reminder, outlook in rest)}
        messages.info(request, _("Other patients: %(count)s, of whom %(going)s are being told now.") % counts)
