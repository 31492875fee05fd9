from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from stdnum.br import cpf as cpf_numbers

from channels_app.models import Contact
from common.fields import FoldedNameField
from common.phones import display_phone
from common.text import given_name_first
from scheduling.models.payers import HealthPlan
from tenants.models import ClinicOwned, Label
from tenants.scope import current_clinic

AGE_OF_MAJORITY = 18


def has_cpf() -> bool:
    """The CPF is Brazil's number for a person."""
    return current_clinic().country == "BR"


LONGEST_NOTES = 4000


class Sex(models.TextChoices):
    FEMALE = "female", _("Female")
    MALE = "male", _("Male")
    OTHER = "other", _("Other")


class Patient(ClinicOwned):
    name = models.CharField(_("full name"), max_length=120)
    folded_name = FoldedNameField(default="", editable=False)
    contact = models.ForeignKey(
        Contact, on_delete=models.SET_NULL, null=True, blank=True, related_name="patients", verbose_name=_("contact")
    )
    birth_date = models.DateField(_("birth date"), null=True, blank=True)
    health_plan = models.ForeignKey(
        HealthPlan, on_delete=models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("health plan")
    )
    plan_card_number = models.CharField(_("plan card number"), max_length=40, blank=True)
    cpf = models.CharField(_("CPF"), max_length=11, blank=True)
    # Given in a chat while another record had it. It is kept so that being asked again does not give that away.
    claimed_cpf = models.CharField(_("CPF given in a chat"), max_length=11, blank=True, editable=False)
    email = models.EmailField(_("e-mail"), blank=True)
    sex = models.CharField(_("sex"), max_length=6, choices=Sex.choices, blank=True)
    guardian = models.CharField(_("parent or guardian"), max_length=120, blank=True)
    notes = models.TextField(
        _("the desk's notes"),
        max_length=LONGEST_NOTES,
        blank=True,
        help_text=_("For staff only. The assistant that talks to patients never sees them."),
    )
    labels = models.ManyToManyField(Label, blank=True, related_name="patients", verbose_name=_("labels"))
    # By the id of a `PatientField`: its value, as `scheduling.patients.values` writes it.
    custom_fields = models.JSONField(_("the clinic's own fields"), default=dict, editable=False)
    seen_before = models.BooleanField(
        _("has been here before"), default=False, help_text=_("Even if no visit is on record here.")
    )
    # Someone on the patient's phone wrote of a death. It holds their notices until staff decide.
    death_reported_at = models.DateTimeField(_("news of a death"), null=True, editable=False)
    marked_deceased_at = models.DateTimeField(_("marked as deceased"), null=True, editable=False)
    external_id = models.CharField(_("id in another system"), max_length=128, blank=True)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    updated_at = models.DateTimeField(_("changed"), auto_now=True)

    class Meta:
        verbose_name = _("patient")
        verbose_name_plural = _("patients")
        constraints = [
            models.UniqueConstraint(
                fields=["clinic", "external_id"], condition=~models.Q(external_id=""), name="patient_external_id"
            ),
            models.UniqueConstraint(fields=["clinic", "cpf"], condition=~models.Q(cpf=""), name="patient_cpf"),
        ]
        indexes = [
            models.Index(fields=["clinic", "updated_at"]),
            models.Index(fields=["clinic", "external_id"]),
            models.Index(fields=["clinic", "name"]),
            models.Index(fields=["clinic", "folded_name"]),
            models.Index(fields=["clinic", "birth_date"]),
            models.Index(fields=["clinic", "cpf"]),
            models.Index(fields=["clinic", "claimed_cpf"]),
            models.Index(fields=["clinic", "email"]),
            models.Index(fields=["clinic", "plan_card_number"]),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def first_name(self) -> str:
        return given_name_first(self.name).partition(" ")[0]

    @property
    def age(self) -> int | None:
        born, today = self.birth_date, timezone.localdate()
        return today.year - born.year - ((today.month, today.day) < (born.month, born.day)) if born else None

    @property
    def is_minor(self) -> bool:
        return self.age is not None and self.age < AGE_OF_MAJORITY

    @property
    def shown_cpf(self) -> str:
        return self.cpf and cpf_numbers.format(self.cpf)

    @property
    def phone(self) -> str:
        return self.contact.phone if self.contact else ""

    @property
    def shown_phone(self) -> str:
        return display_phone(self.phone)

    @property
    def is_deceased(self) -> bool:
        return self.marked_deceased_at is not None

    @property
    def gets_notices(self) -> bool:
        return not (self.death_reported_at or self.is_deceased)

    @property
    def is_test(self) -> bool:
        return bool(self.contact and self.contact.is_test)


class EarlierPhone(ClinicOwned):
    """A phone that the patient had, whose conversation may speak of them. Erasure reads it."""

    patient = models.ForeignKey(Patient, on_delete=models.CASCADE, related_name="earlier_phones")
    contact = models.ForeignKey(Contact, on_delete=models.CASCADE, related_name="earlier_holders")

    def __str__(self) -> str:
        return display_phone(self.contact.phone) or str(self.contact)


class RemovedPatient(ClinicOwned):
    """All that is kept of a record that is gone, so that other systems can learn of it."""

    patient = models.PositiveBigIntegerField()
    merged_into = models.PositiveBigIntegerField(null=True)
    external_id = models.CharField(max_length=128, blank=True)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        indexes = [models.Index(fields=["clinic", "updated_at"])]

    def __str__(self) -> str:
        return str(self.patient)
