"""Deciding each row, and saving a short transaction at a time. A preview decides alike, and saves nothing."""

from collections.abc import Iterable, Iterator

from django.db import transaction
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold, given_name_first
from scheduling.booking.reservations import lock_whole_agenda
from scheduling.booking.statuses import check_status_may_follow
from scheduling.errors import SlotTaken
from scheduling.imports.reading.survey import Survey
from scheduling.imports.records import Outcome, Record, VisitRow
from scheduling.imports.saving.agenda import Rehearsal
from scheduling.imports.saving.labels import Labels
from scheduling.imports.saving.people import Person, Register, details_digest, digest, shares_a_detail
from scheduling.imports.saving.plans import Plans
from scheduling.imports.saving.visits import State, Visit, changed_visit, same_visit
from scheduling.imports.saving.writer import Writer
from scheduling.models import Appointment, Import, Patient
from scheduling.models.appointment import CHANGEABLE
from tenants.accounts.acting import acting_as
from tenants.models import Clinic

Status = Appointment.Status
BATCH = 500
# A visit to come is checked against the agenda, which costs as much as this many other rows.
BOOKING_WEIGHT = 20
MOST_SECOND_TRIES = 3


def in_batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch, weight = [], 0
    for record in records:
        batch.append(record)
        weight += BOOKING_WEIGHT if record.visit and record.visit.takes_time else 1
        if weight >= BATCH:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch


class Saver:
    """Sets each record's `outcome` or `problem`."""

    def __init__(self, job: Import, survey: Survey, *, is_preview: bool) -> None:
        self.job, self.survey, self.is_preview = job, survey, is_preview
        self.rehearsal = Rehearsal(job)
        # The import reads the database afresh for each batch. A preview has only these to remember earlier rows by.
        self.register, self.visit_ids = Register(), set[str]()
        self.writer: Writer | None = None
        self.plans, self.labels = Plans(), Labels()
        # Rows whose time was taken, and the visits on file that some row was taken for.
        self.clashing: list[Record] = []
        self.seen: set[int | None] = set()

    def save(self, batch: list[Record]) -> None:
        records = [record for record in batch if not record.problem]
        if self.is_preview:
            self._load(records)
            self._take_each(records)
            return
        with transaction.atomic(), acting_as(self.job.user):
            # Two imports of one clinic queue here, so neither misses what the other has added.
            Clinic.objects.select_for_update(no_key=True).values("pk").get(pk=self.job.clinic_id)
            if any(record.visit and (record.visit.takes_time or self.job.updates) for record in records):
                lock_whole_agenda()
            self.register, self.visit_ids, self.labels = Register(), set(), Labels()
            self.writer = Writer(self.job, self.rehearsal, records, self._load(records))
            self._take_each(records)
            self.writer.finish()

    def second_tries(self) -> Iterator[list[Record]]:
        """Batches of the rows whose time a later row may have freed. The caller saves each before taking the next."""
        count = None
        for _round in range(MOST_SECOND_TRIES if self.job.updates else 0):
            if count != (count := len(self.clashing)):
                waiting, self.clashing = self.clashing, []
                for record in waiting:
                    record.problem = ""
                yield from in_batches(waiting)

    def missing(self) -> Iterator[Record]:
        """A note for each visit to come that an earlier file had, and this one lacks."""
        ahead = Appointment.objects.filter(status__in=CHANGEABLE, starts_at__gt=timezone.now())
        imported = ahead.filter(imported_as__isnull=False).select_related("patient", "imported_as")
        for visit in imported.order_by("starts_at").iterator() if self.survey.visits else ():
            name, there = given_name_first(visit.patient.name), visit.imported_as
            if visit.pk not in self.seen and self.survey.lacks_visit(
                fold(name), there.professional_id, there.starts_at
            ):
                when = formats.date_format(timezone.localtime(visit.starts_at), "SHORT_DATETIME_FORMAT")
                text = _(
                    "The visit of %(when)s was in an earlier file and is not in this one. It is still booked here."
                )
                yield Record("", 0, name, note=text % {"when": when})

    def _load(self, records: list[Record]) -> dict[int, Patient]:
        ids = {record.visit.external_id for record in records if record.visit} - {""}
        self.visit_ids.update(Appointment.objects.filter(external_id__in=ids).values_list("external_id", flat=True))
        return self.register.load(records, with_visits=bool(self.survey.visits))

    def _take_each(self, records: list[Record]) -> None:
        for record in records:
            try:
                self._take(record)
            except Refusal as refusal:
                record.problem = str(refusal)
                self.clashing += [record] if isinstance(refusal, SlotTaken) and self.job.updates else []

    def _take(self, record: Record) -> None:
        person, row = self._person_of(record), record.visit
        visit = self._visit_of(record, row, person) if row and person else None
        if row is None:
            record.outcome = Outcome.KNOWN if person else Outcome.NEW
            self._keep(record, person)
        elif visit:
            record.outcome = self._catch_up(visit, row)
            self._keep(record, person)
        else:
            self._add_visit(record, row, person)
            record.outcome = Outcome.NEW

    def _person_of(self, record: Record) -> Person | None:
        people, row = self.register.candidates(record), record.visit
        if len(people) < 2:
            return next(iter(people), None)
        if row:
            theirs = [person for person in people if same_visit(row, person.visits)]
        else:
            adds_nothing = not (record.phone or record.birth_date or record.external_id or record.plan)
            theirs = people if (adds_nothing and not record.details) or self.register.remembered(record) else []
        if not theirs:
            raise Refusal(_("Several patients have this name. Add the phone, the birth date or the id."))
        return theirs[0]

    def _visit_of(self, record: Record, row: VisitRow, person: Person) -> Visit | None:
        return same_visit(row, person.visits) or changed_visit(
            row, record.folded_name, person.visits, self.survey, updates=self.job.updates
        )

    def _keep(self, record: Record, person: Person | None) -> Person:
        """Add the row's patient, or fill the gaps of the one on file."""
        key, record.adds_a_patient = digest(record), person is None
        if person and record.phone and not (person.phone or shares_a_detail(person, record)):
            record.add_note(_("Taken by the name alone for a patient who had no phone, and now has this one."))
        person = person or self.register.add(Person(record.name))
        person.plan = person.plan or record.plan
        if self.writer:
            self.writer.keep_person(person, has_come_before=not record.visit)
        # What an earlier file said is not taken again, or a phone or a label that the desk has removed would come back.
        earlier, more = self.register.by_digest.setdefault(key, {}), details_digest(record)
        if more in earlier:
            return person
        if person not in earlier.values():
            self.register.fill(person, record)
        earlier[more] = person
        details, labels = self.register.gaps_to_fill(person, record), self.labels.that_fit(record)
        if self.writer:
            self.writer.remember(person, key, more)
            self.writer.add_details(person, details, [self.labels.listed_or_added(name) for name in labels])
        return person

    def _add_visit(self, record: Record, row: VisitRow, person: Person | None) -> None:
        if row.external_id in self.visit_ids:
            raise Refusal(_("The visit's id %(id)s already belongs to another patient's.") % {"id": row.external_id})
        visit = Visit(None, row.service.pk, row.external_id, State.of(row), State.of(row))
        asking = Patient(health_plan=self.plans.listed((person and person.plan) or record.plan))
        claimed = None
        if row.takes_time:
            self.rehearsal.check_it_is_ours()
            if self.writer:
                claimed = self.writer.claim(row, asking)
            else:
                self.rehearsal.take(visit, row, asking)
        person = self._keep(record, person)
        person.visits.append(visit)
        self.visit_ids |= {row.external_id} - {""}
        if self.writer:
            self.writer.link(visit, row)
            if claimed:
                self.writer.book(visit, row, person, *claimed)
            else:
                self.writer.record(visit, row, person)

    def _catch_up(self, visit: Visit, row: VisitRow) -> Outcome:
        """Only what has changed in the other system since the last file is taken, so the desk's changes stand."""
        now, was, here = State.of(row), visit.there or visit.here, visit.here
        self.seen.add(visit.pk)
        moves = now.place not in (was.place, here.place) and not now.is_cancelled
        status = "" if now.status in (was.status, Status.BOOKED) and not moves else now.status
        status = "" if status == (Status.BOOKED if moves else here.status) else status
        if was.is_cancelled and here.is_cancelled and not now.is_cancelled:
            raise Refusal(_("This visit is on file as cancelled. If it stands, book it in the agenda."))
        if (moves or status == Status.CANCELLED) and not self.job.updates:
            raise Refusal(_("This visit has been moved or cancelled in the file. To do that here, choose to update."))
        if (moves or status) and self.job.updates:
            self._update(visit, row, moves=moves, status=status)
        elif status:
            return Outcome.KNOWN  # left as it was, for a later file that updates
        if self.writer and visit.there != now:
            self.writer.link(visit, row)
        visit.there = now
        return Outcome.UPDATED if moves or status else Outcome.KNOWN

    def _update(self, visit: Visit, row: VisitRow, *, moves: bool, status: str) -> None:
        self.rehearsal.check_it_is_ours()
        if moves and visit.here.status not in CHANGEABLE:
            raise Refusal(_("This appointment is no longer active, so it cannot be moved."))
        here = State(*State.of(row).place, Status.BOOKED) if moves else visit.here
        if status:
            check_status_may_follow(Status(here.status), Status(status))
        if self.writer:
            self.writer.update(visit, row, moves=moves, status=status)
        elif moves:
            self.rehearsal.take(visit, row, Patient())
        elif status == Status.CANCELLED:
            self.rehearsal.free(visit)
        visit.here = here._replace(status=status or here.status)
