"""Reading a vendor's agenda every few minutes, since it tells us of no change."""

import logging
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from typing import TypeVar

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from common.wakeups import wake
from scheduling.availability.rules import last_bookable_day
from scheduling.backends import enabled_connector
from scheduling.backends.client import READ_AGENDA
from scheduling.backends.systems import vendor_of
from scheduling.backends.systems.base import Vendor, Visit
from scheduling.errors import AgendaUnavailable, TokenRejected
from scheduling.models import Appointment, Connector, Policy, RemotePatient, RemoteRecord, RemoteStatus
from scheduling.models.appointment import EXPECTED
from scheduling.notices.agenda_check import release_reminders
from scheduling.syncing import patients
from scheduling.syncing.catalog import bring_catalog
from scheduling.syncing.confirmations import write_confirmations
from scheduling.syncing.connection import copies, lock_connection
from scheduling.syncing.copies import Directory, Reading
from scheduling.wording import spoken_time
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.clinics.hours import DAY, day_start
from tenants.models import AttentionKind

logger = logging.getLogger(__name__)

EVERY = timedelta(minutes=2)
# The days beyond the reminders' are read less often as they fill, so that a big agenda costs few calls a minute.
FOR_EACH_THOUSAND = timedelta(minutes=1)
CATALOG_EVERY = timedelta(hours=24)
# A step with much to do, as on the first reading, stops after this long and goes on after the pause.
STEP, PAUSE = timedelta(seconds=30), timedelta(seconds=5)
LEASE = timedelta(minutes=5)
RETRY, RETRY_TOKEN = timedelta(minutes=1), timedelta(minutes=10)
ALERT_AFTER = timedelta(minutes=10)
FAILURES_IN_A_ROW = 3
LEFT_OUT_NAMED = 15
Item = TypeVar("Item")


def read_agenda() -> None:
    now, vendor = timezone.now(), vendor_of(enabled_connector())
    if vendor is None:
        return
    row = Connector.objects.filter(pk=vendor.connector.pk)
    is_free = Q(lease_until=None) | Q(lease_until__lte=now)
    if not row.filter(is_free, due_at__lte=now).update(due_at=now + EVERY, lease_until=now + LEASE):
        return
    try:
        is_finished = _Poll(vendor).run()
    except AgendaUnavailable as error:
        _note_failure(vendor.connector, str(error), is_the_token=isinstance(error, TokenRejected))
    except Exception:
        logger.exception("The outside agenda could not be read")
        _note_failure(vendor.connector, _("What it answered could not be stored. Tell the operator."))
    else:
        _note_success(vendor.connector, is_finished=is_finished)
    row.update(lease_until=None)
    if due_at := row.values_list("due_at", flat=True).filter(due_at__lte=timezone.now() + PAUSE).first():
        wake(READ_AGENDA, vendor.connector.clinic_id, at=due_at)


@transaction.atomic
def _note_success(connector: Connector, *, is_finished: bool) -> None:
    row, soon = Connector.objects.filter(pk=connector.pk), timezone.now() + PAUSE
    if connector.failing_since:
        row.update(failing_since=None, problem="")
        resolve(open_items(connector).filter(kind=AttentionKind.AGENDA_FAILING))
    if not is_finished:
        row.filter(due_at__gt=soon).update(due_at=soon)


@transaction.atomic
def _note_failure(connector: Connector, problem: str, *, is_the_token: bool = False) -> None:
    if not lock_connection(connector) or Connector.objects.get().token != connector.token:
        return
    now = timezone.now()
    since, due_at = connector.failing_since or now, now + (RETRY_TOKEN if is_the_token else RETRY)
    Connector.objects.filter(pk=connector.pk).update(failing_since=since, problem=problem, due_at=due_at)
    if is_the_token or now - since >= ALERT_AFTER:
        line = _("Until it can be read, changes made there are not seen here, and reminders wait.")
        ask_for_attention(AttentionKind.AGENDA_FAILING, connector, f"{problem} {line}")


class _Poll:
    def __init__(self, vendor: Vendor) -> None:
        self.vendor, self.connector, self.directory = vendor, vendor.connector, Directory()
        self.row = Connector.objects.filter(pk=self.connector.pk)
        self.has_read_catalog = False

    def run(self) -> bool:
        """Return whether nothing is left to do."""
        if not RemoteRecord.objects.exists():
            self._read_catalog()
        now, policy, connector = timezone.now(), Policy.current(), self.connector
        # From yesterday, whose last visits may be marked late. Quiet hours can bring a reminder forward by a day.
        first = timezone.localdate() - DAY
        last = timezone.localdate(now + max(policy.first_lead, policy.last_lead)) + DAY
        is_finished = self._read_days(first, last, self._let_reminders_go)
        write_confirmations(self.vendor)
        soon = _between(timezone.localdate(), last).filter(status__in=EXPECTED)
        phones = patients.with_an_old_phone(soon)
        is_finished &= self._work_through(phones, lambda link: patients.read_phone_again(self.vendor, link))[0]
        if is_finished and (connector.later_days_due_at or now) <= now and last < last_bookable_day():
            is_finished = self._read_days(last + DAY, last_bookable_day())
            if is_finished:
                gap = FOR_EACH_THOUSAND * (_between(last + DAY, last_bookable_day()).count() // 1000)
                self.row.update(later_days_due_at=now + max(gap, EVERY - 2 * PAUSE))
        if connector.catalog_read_at is None or connector.catalog_read_at <= now - CATALOG_EVERY:
            self._read_catalog()
        return is_finished

    def _read_catalog(self) -> None:
        bring_catalog(self.vendor)
        self.directory, self.has_read_catalog = Directory(), True

    def _read_catalog_if_behind(self, visits: Iterable[Visit]) -> None:
        """That takes two calls for each professional, so only a visit that names something new asks for it."""
        unseen = (visit for visit in visits if visit.id not in self.connector.left_out)
        if self.has_read_catalog or not any(map(self.directory.lacks_a_row_for, unseen)):
            return
        try:
            self._read_catalog()
        except AgendaUnavailable:  # the other visits' reminders must not wait: it is tried again last, and reported
            self.connector.catalog_read_at, self.has_read_catalog = None, True
            self.row.update(catalog_read_at=None)

    @transaction.atomic
    def _let_reminders_go(self, reading: Reading) -> None:
        self.row.update(read_at=reading.began_at)
        release_reminders()

    def _read_days(self, first: date, last: date, once_checked: Callable[[Reading], None] | None = None) -> bool:
        """Bring our copies up to date, and then add those that are new. Return whether it got to the end."""
        reading = Reading(self.vendor, self.directory)
        listed = {visit.id: visit for visit in self.vendor.visits(first, last)}
        ours = {copy.remote_id: copy for copy in _between(first, last)}
        new = {visit.id: visit for visit in listed.values() if reading.is_new(visit, ours.get(visit.id))}
        standing = {code: copy for code, copy in ours.items() if copy.is_changeable}
        wanted = (visit for visit in listed.values() if visit.id in new or visit.id in standing)
        self._read_catalog_if_behind(wanted)
        reading.directory = self.directory

        links = RemotePatient.objects.filter(patient__in=_between(first, last).values("patient"))
        known = set(links.values_list("remote_id", "patient"))
        changed = [
            code
            for code, copy in ours.items()
            if (code in listed and code not in new and reading.has_changed(listed[code], copy))
            or (code in standing and (code not in listed or (listed[code].patient, copy.patient_id) not in known))
        ]

        def apply(code: str) -> bool:
            # A visit that is not listed may be on another day, or have slipped between two pages.
            visit = listed.get(code) or self.vendor.visit(code)
            if visit:
                listed[code] = visit
            return reading.apply(code, visit)

        is_checked, failed = self._work_through(sorted(changed, key=lambda code: ours[code].starts_at), apply)
        if not is_checked:
            return False
        self._note_left_out({code: ours[code].starts_at for code in failed}, None)  # their reminders must not go
        if once_checked:
            once_checked(reading)
        # Those that were left out before go last, so that they cannot use up the step.
        in_order = sorted(new, key=lambda code: (code in self.connector.left_out, _start_of(code, listed, ours)))
        skipped = {code for code in in_order if not self.directory.slot_of(new[code])}
        is_finished, refused = self._work_through([code for code in in_order if code not in skipped], apply)
        left_out = (*failed, *skipped, *refused, *self._in_doubt(listed, ours))
        starts = {code: _start_of(code, listed, ours) for code in left_out}
        self._note_left_out(starts, (day_start(first), day_start(last + DAY)) if is_finished else None)
        return is_finished

    def _in_doubt(self, listed: dict[str, Visit], ours: dict[str, Appointment]) -> list[str]:
        """Visits first seen as rescheduled. Each was left behind by a move, unless its patient has no other."""
        moved = [
            visit
            for visit in listed.values()
            if visit.status == RemoteStatus.RESCHEDULED and visit.id not in ours and visit.patient
        ]
        links = RemotePatient.objects.filter(remote_id__in={visit.patient for visit in moved})
        with_another = set(links.filter(patient__appointments__remote_id__gt="").values_list("remote_id", flat=True))
        ahead = (visit for visit in moved if visit.starts_at and visit.starts_at > timezone.now())
        return [visit.id for visit in ahead if visit.patient not in with_another]

    def _work_through(self, items: Iterable[Item], step: Callable[[Item], bool | None]) -> tuple[bool, list[Item]]:
        """Return whether the time was enough, and the items that failed. One bad record holds up no other."""
        until, failed, in_a_row = timezone.now() + STEP, list[Item](), 0
        self.row.update(lease_until=timezone.now() + LEASE)
        for item in items:
            if timezone.now() > until:
                return False, failed
            try:
                is_done, in_a_row = step(item) is not False, 0
            except Exception as error:
                in_a_row += 1
                if isinstance(error, TokenRejected) or in_a_row % FAILURES_IN_A_ROW == 0:
                    self.vendor.account()  # raises if the fault is not in these records
                if not isinstance(error, AgendaUnavailable):
                    logger.exception("A record of the outside agenda could not be stored")
                is_done = False
            if not is_done:
                failed.append(item)
        return True, failed

    @transaction.atomic
    def _note_left_out(self, starts: dict[str, datetime], read: tuple[datetime, datetime] | None) -> None:
        """Tell staff of each visit once. Any other in the span that was `read` is no longer left out."""
        connector, now = self.connector, timezone.now()
        before = {code: datetime.fromisoformat(at) for code, at in connector.left_out.items()}
        kept = {code: at for code, at in before.items() if at > now and not (read and read[0] <= at < read[1])}
        after = kept | starts
        if after == before or not lock_connection(connector):
            return
        connector.left_out = {code: at.isoformat() for code, at in after.items()}
        self.row.update(left_out=connector.left_out)
        if not after:
            resolve(open_items(connector).filter(kind=AttentionKind.CHECK_AGENDA))
        elif after.keys() - before.keys():
            soonest = sorted(after, key=after.__getitem__)[:LEFT_OUT_NAMED]
            named = "; ".join(f"#{code} ({spoken_time(after[code])})" for code in soonest)
            text = _(
                "Visits there that could not be copied, so they get no reminder (%(count)s): %(visits)s. Each needs a "
                "patient, an active professional, a procedure, and a status other than rescheduled."
            )
            ask_for_attention(AttentionKind.CHECK_AGENDA, connector, text % {"count": len(after), "visits": named})


def _between(first: date, last: date) -> QuerySet[Appointment]:
    return copies().filter(starts_at__gte=day_start(first), starts_at__lt=day_start(last + DAY))


def _start_of(code: str, listed: dict[str, Visit], ours: dict[str, Appointment]) -> datetime:
    visit = listed.get(code)
    return (visit and visit.starts_at) or (ours[code].starts_at if code in ours else day_start(last_bookable_day()))
