"""Which patient a row means. Nothing here writes, so a preview decides just as the import will."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from django.db.models import Q
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.phones import keys_of
from common.text import digest_of, fold, given_name_first
from scheduling.imports.records import Record
from scheduling.imports.saving.plans import plan_key
from scheduling.imports.saving.visits import Visit, visits_of
from scheduling.models import EarlierPhone, ImportedPatient, Patient


@dataclass(slots=True, eq=False)
class Person:
    """A patient on file or in an earlier row. A preview holds every one, so it is lighter than a `Patient`."""

    name: str
    pk: int | None = None
    phone: str = ""
    birth_date: date | None = None
    external_id: str = ""
    plan: str = ""
    cpf: str = ""
    earlier_phones: tuple[str, ...] = ()
    visits: list[Visit] = field(default_factory=list)

    @property
    def is_only_a_name(self) -> bool:
        return not (self.phone or self.birth_date or self.external_id or self.cpf)


def digest(record: Record) -> str:
    return digest_of(f"{record.folded_name}|{record.phone}|{record.birth_date}|{record.external_id}")[:32]


def details_digest(record: Record) -> str:
    return digest_of(f"{sorted(record.details.items())}{record.labels}")[:16] if record.details or record.labels else ""


class Register:
    def __init__(self) -> None:
        self.by_pk: dict[int, Person] = {}
        self.by_name: dict[str, list[Person]] = defaultdict(list)
        self.by_id: dict[str, Person] = {}
        self.by_cpf: dict[str, Person] = {}
        # By a row's `digest`, and then by its `details_digest`.
        self.by_digest: dict[str, dict[str, Person]] = {}

    def load(self, records: Sequence[Record], *, with_visits: bool) -> dict[int, Patient]:
        """Add those on file whom these rows may mean, in a fixed number of queries."""
        names = {fold(name) for record in records for name in (record.name, record.written_name)}
        ids = {record.external_id for record in records} - {""}
        remembered = ImportedPatient.objects.filter(digest__in=set(map(digest, records))).values_list(
            "digest", "details_digest", "patient"
        )
        cpfs = {record.cpf for record in records} - {""}
        with_a_cpf = dict(Patient.objects.filter(cpf__in=cpfs).values_list("cpf", "pk"))
        # A UNION, since an OR would keep SQLite from using either index.
        named = Patient.objects.filter(folded_name__in=names).values_list("pk", flat=True)
        named = named.union(Patient.objects.filter(external_id__in=ids).values_list("pk", flat=True))
        wanted = {*named, *with_a_cpf.values(), *(pk for *_digests, pk in remembered)} - self.by_pk.keys()
        real = Patient.objects.filter(~Q(contact__is_test=True), pk__in=wanted)
        patients = real.select_related("contact", "health_plan").order_by("pk").in_bulk()
        for pk, patient in patients.items():
            plan = patient.health_plan.name if patient.health_plan else ""
            self.by_pk[pk] = self.add(
                Person(patient.name, pk, patient.phone, patient.birth_date, patient.external_id, plan, patient.cpf)
            )
        for pk, phone in EarlierPhone.objects.filter(patient__in=patients).values_list("patient", "contact__phone"):
            self.by_pk[pk].earlier_phones += (phone,)
        for pk, visit in visits_of(patients) if with_visits else ():
            self.by_pk[pk].visits.append(visit)
        for key, details, pk in remembered:
            if pk in self.by_pk:
                self.by_digest.setdefault(key, {})[details] = self.by_pk[pk]
        self.by_cpf |= {cpf: Person(_("Test")) for cpf, pk in with_a_cpf.items() if pk not in self.by_pk}
        return patients

    def add(self, person: Person) -> Person:
        self.by_name[fold(given_name_first(person.name))].append(person)
        if person.external_id:
            self.by_id[person.external_id] = person
        if person.cpf:
            self.by_cpf[person.cpf] = person
        return person

    def remembered(self, record: Record) -> Person | None:
        """Whom this row was imported as, even if the file has gained columns since."""
        earlier = self.by_digest.get(digest(record))
        if not earlier:
            return None
        possible = (person for person in earlier.values() if not _differ(person.cpf, record.cpf))
        return earlier.get(details_digest(record)) or next(possible, None)

    def candidates(self, record: Record) -> list[Person]:
        """Whom the row may mean. If it was imported before, that patient comes first."""
        remembered, owner = self.remembered(record), self.by_id.get(record.external_id)
        namesakes = self.by_name.get(record.folded_name, [])
        if remembered and record.external_id:
            return [remembered]
        holder = self.by_cpf.get(record.cpf)
        if holder and _is_the_holder(record, holder) and owner in (None, holder):
            return [holder]
        if owner and owner not in namesakes:
            raise Refusal(
                _("The id %(id)s already belongs to %(name)s.") % {"id": record.external_id, "name": owner.name}
            )
        if owner:
            return [owner]
        possible = [person for person in namesakes if not _differ(person.external_id, record.external_id)]
        cpf = "" if holder else record.cpf  # a relative's says nothing of who this is
        possible = [person for person in possible if not _differ(person.cpf, cpf)]
        if remembered:
            rivals = _sharing_a_detail(record, possible) if record.phone or record.birth_date else possible
            return list(dict.fromkeys([remembered, *rivals]))
        return _sharing_a_detail(record, possible) or _by_name_alone(record, possible)

    def fill(self, person: Person, record: Record) -> None:
        """Nothing that is known of them is overwritten."""
        for name in ("phone", "birth_date", "external_id", "plan"):
            setattr(person, name, getattr(person, name) or getattr(record, name))
        if person.external_id:
            self.by_id[person.external_id] = person

    def gaps_to_fill(self, person: Person, record: Record) -> dict[str, str]:
        """The row's details that may be this person's. The writer stores those that the record lacks."""
        details, holder = dict(record.details), self.by_cpf.get(record.cpf, person)
        if holder is not person:
            record.add_note(_("The CPF is left out, since %(name)s already has it.") % {"name": holder.name})
            del details["cpf"]
        elif _differ(person.cpf, record.cpf):
            record.add_note(_("The record has another CPF, which stays."))
        elif record.cpf:
            person.cpf, self.by_cpf[record.cpf] = record.cpf, person
        if "plan_card_number" in details and _differ(plan_key(person.plan), plan_key(record.plan)):
            record.add_note(_("The card number is left out, since the record has another health plan."))
            del details["plan_card_number"]
        return details


def _is_the_holder(record: Record, holder: Person) -> bool:
    """Clinics often put a parent's CPF on a child's record, so the first name must agree, and nothing differ."""
    first_names = {fold(given_name_first(name)).partition(" ")[0] for name in (record.name, holder.name)}
    details = [(holder.birth_date, record.birth_date), (holder.external_id, record.external_id)]
    return len(first_names) == 1 and not any(_differ(*pair) for pair in details)


def _differ(one: object, other: object) -> bool:
    return bool(one and other and one != other)


def _has_the_phone(person: Person, record: Record) -> bool:
    return bool(record.phone) and not {person.phone, *person.earlier_phones}.isdisjoint(keys_of(record.phone))


def shares_a_detail(person: Person, record: Record) -> bool:
    details = [(person.birth_date, record.birth_date), (person.external_id, record.external_id)]
    details += [(person.cpf, record.cpf)]
    return _has_the_phone(person, record) or any(ours and ours == theirs for ours, theirs in details)


def _sharing_a_detail(record: Record, namesakes: list[Person]) -> list[Person]:
    possible = [person for person in namesakes if not _differ(person.birth_date, record.birth_date)]
    by_phone = [person for person in possible if _has_the_phone(person, record)]
    by_birth = [person for person in possible if record.birth_date and person.birth_date]
    return [person for person in by_phone if person in by_birth] or by_phone or by_birth


def _by_name_alone(record: Record, namesakes: list[Person]) -> list[Person]:
    """Those of whom nothing says otherwise. A first name alone is too common, unless one side has nothing more."""
    if not (record.phone or record.birth_date or record.external_id):
        return namesakes
    if not record.external_id and any(_has_the_phone(person, record) for person in namesakes):
        raise Refusal(_("This name and phone are on file with another birth date. Check which is right."))
    return [
        person
        for person in namesakes
        if not (_differ(person.phone, record.phone) or _differ(person.birth_date, record.birth_date))
        and (" " in record.name or person.is_only_a_name)
    ]
