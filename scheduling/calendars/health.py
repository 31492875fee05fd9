"""Telling staff when the link to Google has stopped working, and taking that back when it works again."""

from django.db.models import Q
from django.utils import translation
from django.utils.translation import gettext as _

from scheduling.calendars.errors import PASSING, Problem
from scheduling.models import GoogleAccount, LinkedCalendar, MirroredEvent
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.models import AttentionKind
from tenants.scope import current_clinic

# Failures in a row before staff are alerted. Either count takes about ten minutes to reach.
READS_BEFORE_ALERT = 10
WRITES_BEFORE_ALERT = 9


def review_health() -> None:
    account = GoogleAccount.objects.filter(state=GoogleAccount.State.CONNECTED).first()
    if account is None:
        return  # lost access has its own needs-attention item
    with translation.override(current_clinic().language):
        problems = _lasting_problems()
    if problems:
        ask_for_attention(AttentionKind.GOOGLE_FAILING, account, "\n".join(problems))
    else:
        resolve(open_items(account).filter(kind=AttentionKind.GOOGLE_FAILING))


def _lasting_problems() -> list[str]:
    needs_a_person = ~Q(problem__in=PASSING)
    unread = LinkedCalendar.objects.exclude(problem="").filter(needs_a_person | Q(failures__gte=READS_BEFORE_ALERT))
    unwritten = MirroredEvent.objects.filter(due_at__isnull=False).exclude(problem="")
    unwritten = unwritten.filter(needs_a_person | Q(attempts__gte=WRITES_BEFORE_ALERT))
    return [
        *(
            _("Busy times in “%(calendar)s” may be out of date. %(problem)s")
            % {"calendar": name, "problem": Problem(problem).label}
            for name, problem in sorted(set(unread.values_list("name", "problem")))
        ),
        *(
            _("Some appointments have not reached Google. %(problem)s") % {"problem": Problem(problem).label}
            for problem in unwritten.order_by("problem").values_list("problem", flat=True).distinct()
        ),
    ]
