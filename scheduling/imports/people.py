"""Which patient a row means. A batch is looked up and saved in a fixed number of queries, apart from filled gaps."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from channels_app.models import Access, Contact
from common.errors import Refusal
from common.text import fold
from scheduling.imports.records import Record
from scheduling.models import HealthPlan, Patient

NO_PLAN = {"particular", "private", "selfpay", "cash", "nenhum", "semconvenio", "nao"}


class Register:
    def __init__(self, records: Sequence[Record]) -> None:
        ids = {record.external_id for record in records} - {""}
        names = {fold(record.name) for record in records}
        self.by_name: dict[str, list[Patient]] = defaultdict(list)
        self.by_id: dict[str, Patient] = {}
        # A UNION, since an OR would keep SQLite from using either index.
        wanted = Patient.objects.filter(folded_name__in=names).values("pk")
        wanted = wanted.union(Patient.objects.filter(external_id__in=ids).values("pk"))
        found = Patient.objects.filter(pk__in=list(wanted.values_list("pk", flat=True)))
        for patient in found.filter(~Q(contact__is_test=True)).select_related("contact", "health_plan").order_by("pk"):
            self._note(patient)
        phones = {record.phone for record in records} - {""}
        self.contacts = {contact.phone: contact for contact in Contact.objects.filter(phone__in=phones)}
        self.plans = {_plan_key(plan.name): plan for plan in HealthPlan.objects.all()}
        self.added: list[Patient] = []
        self.created: list[Contact | Patient] = []
        self.linked: set[str] = set()
        self.filled: dict[int, tuple[Patient, set[str]]] = {}

    def _note(self, patient: Patient) -> None:
        self.by_name[fold(patient.name)].append(patient)
        if patient.external_id:
            self.by_id[patient.external_id] = patient

    def find(self, record: Record) -> Patient | None:
        """The patient on file with the row's name and one more detail.

        A name alone will do if the row has nothing else.
        """
        namesakes = self.by_name[fold(record.name)]
        if owner := self.by_id.get(record.external_id):
            if not any(owner is patient for patient in namesakes):
                text = _("The id %(id)s already belongs to %(name)s.")
                raise Refusal(text % {"id": record.external_id, "name": owner.name})
            return owner
        born = record.birth_date
        by_phone = [patient for patient in namesakes if record.phone and patient.phone == record.phone]
        by_birth = [patient for patient in namesakes if born and patient.birth_date == born]
        if record.phone or born or record.external_id:
            both = [patient for patient in by_phone if born and patient.birth_date == born]
            found = both or [patient for patient in by_phone if not (born and patient.birth_date)] or by_birth
            if by_phone and not found and not record.external_id:
                raise Refusal(_("This name and phone are on file with another birth date. Check which is right."))
        else:
            bare = [one for one in namesakes if not (one.contact or one.birth_date or one.external_id)]
            found = bare if bare and not record.visit else namesakes
        if len(found) > 1 and record.visit:
            raise Refusal(_("Several patients have this name. Add the phone or the birth date."))
        return found[0] if found else None

    def take(self, record: Record, patient: Patient | None) -> Patient:
        """Add the row's patient, or fill the gaps of the one on file. Nothing on file is overwritten."""
        is_new = patient is None
        if patient is None:
            patient = Patient(name=record.name)
            self.added.append(patient)
            self._note(patient)
        given = {
            "contact": None if patient.contact else self._contact(record.phone),
            "birth_date": record.birth_date,
            "health_plan": None if patient.health_plan else self.plan(record.plan),
            "external_id": record.external_id,
            "seen_before": is_new and record.visit is None,
        }
        for field, value in given.items():
            if value and not getattr(patient, field):
                setattr(patient, field, value)
                if patient.pk:
                    self.filled.setdefault(patient.pk, (patient, set()))[1].add(field)
        if patient.external_id:
            self.by_id[patient.external_id] = patient
        return patient

    def _contact(self, phone: str) -> Contact | None:
        if phone:
            self.linked.add(phone)
            self.contacts[phone] = self.contacts.get(phone) or Contact(phone=phone, access=Access.AUTHORIZED)
        return self.contacts.get(phone)

    def plan(self, name: str) -> HealthPlan | None:
        """A plan that the clinic has not listed is kept as one that it does not accept."""
        key = _plan_key(name)
        if not key or key in NO_PLAN:
            return None
        if key not in self.plans:
            self.plans[key] = HealthPlan.objects.create(name=name, active=False)
        return self.plans[key]

    def save(self) -> None:
        contacts = [self.contacts[phone] for phone in sorted(self.linked)]
        strangers = [contact.pk for contact in contacts if contact.access == Access.NEW]
        Contact.objects.filter(pk__in=strangers).update(access=Access.AUTHORIZED, updated_at=timezone.now())
        self.created += Contact.objects.bulk_create(contact for contact in contacts if contact.pk is None)
        self.created += Patient.objects.bulk_create(self.added)
        for patient, fields in self.filled.values():
            patient.save(update_fields=[*fields, "updated_at"])
        self.added, self.linked, self.filled = [], set(), {}


def _plan_key(name: str) -> str:
    return "".join(filter(str.isalnum, fold(name)))
