from collections.abc import Sequence
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from agents.voice.transcript import Spoken
from channels_app.models import Chat, Contact, Instance, Message
from common.fields import index_where_set, within
from common.phones import display_phone
from scheduling.models import Appointment, Patient
from tenants.models import ClinicOwned, Translated
from tenants.scope import current_clinic


class Voice(ClinicOwned, Translated):
    """A clinic's settings for phone calls."""

    answers_calls = models.BooleanField(
        _("answer calls"), default=True, help_text=_("Off: callers hear that the line is not available.")
    )
    TRANSLATED = ("greeting",)
    greeting = models.CharField(
        _("greeting"), max_length=300, blank=True, help_text=_("Empty means ours, with the clinic's name.")
    )
    voice_provider = models.CharField(
        _("voice provider"), max_length=8, default="azure", choices=[("azure", "Azure"), ("11labs", "ElevenLabs")]
    )
    voice_id = models.CharField(
        _("voice"),
        max_length=100,
        blank=True,
        help_text=_("The provider's id. Empty means one for the clinic's language."),
    )
    follows_language = models.BooleanField(
        _("follow the caller's language"),
        default=False,
        help_text=_(
            "A call starts in the language on record for that number. With this on, it goes on in any of the "
            "clinic's languages that the caller speaks. It needs a multilingual voice, and may mishear more."
        ),
    )
    max_minutes = models.PositiveSmallIntegerField(_("longest call (minutes)"), default=15, validators=within(1, 120))
    records_calls = models.BooleanField(
        _("record calls"), default=False, help_text=_("Vapi keeps the recordings, and the greeting tells the caller.")
    )
    texts_back = models.BooleanField(_("write to someone whose call was missed or dropped"), default=True)

    class Meta:
        verbose_name = _("phone assistant")
        verbose_name_plural = _("phone assistant")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_voice_per_clinic")]

    def __str__(self) -> str:
        return str(_("Phone assistant"))

    @classmethod
    def current(cls) -> "Voice":
        return cls.objects.first() or cls()


class PhoneCall(ClinicOwned):
    class Outcome(models.TextChoices):
        UNDER_WAY = "under_way", _("Under way")
        COMPLETED = "completed", _("Finished")
        TRANSFERRED = "transferred", _("Transferred")
        MISSED = "missed", _("Missed")
        DROPPED = "dropped", _("Dropped")

    instance = models.ForeignKey(Instance, on_delete=models.CASCADE, related_name="+", verbose_name=_("number"))
    vapi_id = models.CharField(max_length=100)
    # The caller's conversation on this line. A withheld caller gets one of their own.
    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="calls", verbose_name=_("conversation"))
    message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")
    outcome = models.CharField(_("outcome"), max_length=12, choices=Outcome.choices, default=Outcome.UNDER_WAY)
    ended_reason = models.CharField(_("reason given by Vapi"), max_length=200, blank=True)
    # Empty means the clinic's language.
    language = models.CharField(max_length=8, blank=True)
    has_report = models.BooleanField(default=False)
    transcript = models.TextField(_("transcript"), blank=True)
    seconds = models.PositiveIntegerField(_("duration"), null=True)
    # Whether the operator's monthly totals include `seconds`.
    is_counted = models.BooleanField(default=False, editable=False)
    cost = models.DecimalField(_("cost (US$)"), max_digits=9, decimal_places=4, null=True)
    created_at = models.DateTimeField(_("when"), auto_now_add=True)
    # When we stop waiting for Vapi to say how the call ended.
    due_at = models.DateTimeField(null=True)

    # What the caller has told us. The callback number is only claimed.
    callback = models.ForeignKey(Contact, on_delete=models.SET_NULL, null=True, related_name="+")
    intake: Any = models.JSONField(default=dict)
    verified = models.ManyToManyField(Patient, related_name="+")
    booked = models.ManyToManyField(Appointment, related_name="calls")
    # Whether the caller got what they rang for, or left word, before the line was cut.
    was_served = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("phone call")
        verbose_name_plural = _("phone calls")
        constraints = [models.UniqueConstraint(fields=["instance", "vapi_id"], name="one_row_per_call")]
        indexes = [
            index_where_set("due_at", "call_due"),
            models.Index(fields=["seconds"], condition=models.Q(is_counted=False), name="call_to_count"),
            models.Index(fields=["clinic", "created_at"]),
        ]

    def __str__(self) -> str:
        return " · ".join(filter(None, [self.intake.get("name"), self.shown_phone])) or str(_("Hidden number"))

    @property
    def contact(self) -> Contact:
        """Whom visits are booked under, and messages sent to."""
        return self.callback or self.chat.contact

    @property
    def spoken_language(self) -> str:
        return self.language or current_clinic().language

    @property
    def contacts(self) -> list[Contact]:
        """Where the caller's record may be: under the number that they call from, or the one that they gave."""
        return list(dict.fromkeys([self.chat.contact, self.contact]))

    @property
    def shown_phone(self) -> str:
        return display_phone(self.contact.phone)


class CallStep(ClinicOwned):
    """One tool call and its answer, which a repeat of it gets again."""

    call = models.ForeignKey(PhoneCall, on_delete=models.CASCADE, related_name="steps")
    tool_call_id = models.CharField(max_length=200)
    name = models.CharField(max_length=80)
    arguments = models.TextField()
    answer: Any = models.JSONField(default=dict)
    duration_ms = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    # Set on a step that read a change back, and on one that then made it.
    proposal_id = models.CharField(max_length=16, blank=True)
    proposal: Any = models.JSONField(null=True)
    # Whose patients a wrong name or birth date was tried against.
    failed_check_of = models.ForeignKey(Contact, on_delete=models.CASCADE, null=True, related_name="+")

    # The call so far, as Vapi sent it with this tool call. It is not stored.
    spoken: Sequence[Spoken] = ()

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["call", "tool_call_id"], name="one_answer_per_tool_call")]

    def __str__(self) -> str:
        return self.name
