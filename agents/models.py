from decimal import Decimal
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from agents.knowledge.models import Document, UnansweredQuestion
from agents.reselling.models import MonthlyUsage, UsageMark
from agents.voice.models import CallStep, PhoneCall, Voice
from channels_app.models import Chat, Instance, Message
from common.fields import EncryptedField, money_field, within
from common.http import PRIVATE_ADDRESS
from tenants.models import ApiKey, ClinicOwned, User
from tenants.models.compiled import compiled

# Django finds an app's models through this module.
__all__ = ["CallStep", "Document", "MonthlyUsage", "PhoneCall", "UnansweredQuestion", "UsageMark", "Voice"]

REASONING_EFFORTS = ["none", "minimal", "low", "medium", "high", "xhigh", "max"]


def price_field(label: StrOrPromise) -> "models.DecimalField[Any, Decimal | None]":
    return models.DecimalField(label, max_digits=8, decimal_places=4, null=True, blank=True, validators=within(0, 1000))


class Assistant(ClinicOwned):
    """A clinic's settings for the built-in receptionist."""

    class Tone(models.TextChoices):
        WARM = "warm", _("Warm")
        FORMAL = "formal", _("Formal")
        CASUAL = "casual", _("Casual")

    tone = models.CharField(_("tone"), max_length=8, choices=Tone.choices, default=Tone.WARM)
    instructions = models.TextField(
        _("house rules"), max_length=4000, blank=True, help_text=_("Anything else that it should follow.")
    )
    max_future_visits = models.PositiveSmallIntegerField(
        _("most future visits that it books for one phone"),
        default=6,
        validators=within(1, 100),
        help_text=_("A request for more goes to staff."),
    )
    base_url = models.CharField(
        _("model address"),
        max_length=500,
        blank=True,
        help_text=_("Any OpenAI-compatible endpoint. With no address and no key, the operator's model answers."),
    )
    api_key = EncryptedField(_("model key"), blank=True)
    model = models.CharField(_("model"), max_length=120, blank=True)
    temperature = models.FloatField(_("temperature"), null=True, blank=True, validators=within(0, 2))
    reasoning_effort = models.CharField(
        _("reasoning effort"), max_length=8, blank=True, choices=[(name, name) for name in REASONING_EFFORTS]
    )
    fallback_model = models.CharField(
        _("second model"), max_length=120, blank=True, help_text=_("It answers while the first one does not.")
    )
    fallback_base_url = models.CharField(
        _("second model's address"),
        max_length=500,
        blank=True,
        help_text=_("With no address and no key, those of your own model are used."),
    )
    fallback_api_key = EncryptedField(_("second model's key"), blank=True)
    input_price = price_field(_("price of a million input tokens (US$)"))
    cached_price = price_field(_("price of a million cached tokens (US$)"))
    output_price = price_field(_("price of a million output tokens (US$)"))
    monthly_budget = money_field(
        _("monthly budget (US$)"),
        help_text=_("You are warned near its end. Once it is spent, basic mode answers until the month ends."),
    )
    # A running total, so that a turn does not have to add the month up.
    spent = models.DecimalField(max_digits=14, decimal_places=6, default=0, editable=False)
    spent_in = models.DateField(null=True, editable=False)

    class Meta:
        verbose_name = _("receptionist")
        verbose_name_plural = _("receptionist")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_assistant_per_clinic")]

    def __str__(self) -> str:
        return str(_("The built-in receptionist"))

    @property
    def has_own_model(self) -> bool:
        return bool(self.base_url or self.api_key)

    @property
    def has_own_fallback(self) -> bool:
        return bool(self.fallback_base_url or self.fallback_api_key)

    @classmethod
    def current(cls) -> "Assistant":
        return _assistants().first() or cls()


@compiled
def _assistants() -> models.QuerySet[Assistant]:
    return Assistant.objects.all()


class Trouble(models.TextChoices):
    """Why a model's endpoint gave no answer."""

    KEY = "key", _("The provider refused the key.")
    CREDIT = "credit", _("The model's account has no credit left.")
    MODEL = "model", _("The provider has no model of this name.")
    ADDRESS = "address", _("There is no model's API at this address. It usually ends in /v1.")
    PRIVATE = "private", PRIVATE_ADDRESS
    NO_TOOLS = "no_tools", _("This model or server does not call tools, and the receptionist needs them.")
    UNREACHABLE = "unreachable", _("The address could not be reached.")
    SLOW = "slow", _("The model took too long to answer.")
    BUSY = "busy", _("The provider is overloaded or failing.")
    UNREADABLE = "unreadable", _("The answer could not be read. Is this the address of an OpenAI-compatible API?")
    REJECTED = "rejected", _("The provider refused the request.")
    FILTERED = "filtered", _("The provider's content filter stopped the answer.")


# The call log's reason for each turn that went without its model.
MODEL_DOWN_REASONS = {f"model_{trouble}": trouble for trouble in Trouble}


class ModelOutage(ClinicOwned):
    """An endpoint that has failed since it last answered."""

    fingerprint = models.CharField(max_length=64)
    model = models.CharField(max_length=120)
    trouble = models.CharField(max_length=12, choices=Trouble.choices)
    explanation = models.CharField(max_length=300, blank=True)
    failures = models.PositiveIntegerField(default=0)
    # While paused, patients' turns do not ask it.
    is_paused = models.BooleanField(default=False)
    # When it is next probed.
    due_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["clinic", "fingerprint"], name="one_outage_per_endpoint")]

    def __str__(self) -> str:
        return self.model


class Transcriber(models.TextChoices):
    OPENAI = "openai", "OpenAI"
    DEEPGRAM = "deepgram", "Deepgram"
    WHISPER_CPP = "whisper_cpp", _("A whisper.cpp server")
    OFF = "off", _("Off: ask the patient to type")


class MediaSettings(ClinicOwned):
    """Where a clinic lets its patients' voice notes, images and documents go."""

    class Reads(models.TextChoices):
        CAPTIONS = "captions", _("Only their captions")
        PDFS = "pdfs", _("Captions and the text of PDFs")
        IMAGES = "images", _("Captions, the text of PDFs, and images (the model must have vision)")

    transcriber = models.CharField(
        _("transcribed by"), max_length=12, choices=Transcriber.choices, default=Transcriber.OPENAI
    )
    base_url = models.CharField(
        _("service address"),
        max_length=500,
        blank=True,
        help_text=_(
            "Needed for whisper.cpp. For OpenAI and Deepgram, leave it empty unless you use a compatible server."
        ),
    )
    api_key = EncryptedField(
        _("service key"),
        blank=True,
        help_text=_("With no address and no key, OpenAI is reached through the account of the receptionist's model."),
    )
    model = models.CharField(
        _("model"),
        max_length=120,
        blank=True,
        help_text=_("If empty, gpt-transcribe for OpenAI and nova-3 for Deepgram."),
    )
    model_reads = models.CharField(
        _("the receptionist's model gets"),
        max_length=12,
        choices=Reads.choices,
        default=Reads.CAPTIONS,
        help_text=_(
            "Enough to read a plan card or which exam was ordered. Files may hold health data, and this sends them "
            "to the model's provider. Staff always get the file."
        ),
    )

    class Meta:
        verbose_name = _("voice notes and files")
        verbose_name_plural = _("voice notes and files")
        constraints = [models.UniqueConstraint(fields=["clinic"], name="one_media_settings_per_clinic")]

    def __str__(self) -> str:
        return str(_("Voice notes and files"))

    @classmethod
    def current(cls) -> "MediaSettings":
        return cls.objects.first() or cls()

    @property
    def reads_pdfs(self) -> bool:
        return self.model_reads != self.Reads.CAPTIONS

    @property
    def reads_images(self) -> bool:
        return self.model_reads == self.Reads.IMAGES


class Question(ClinicOwned):
    """What one of our messages asked, and what each numbered answer to it means."""

    class Kind(models.TextChoices):
        MENU = "menu"
        CHOICE = "choice"
        OFFER = "offer"
        NAME = "name"
        BIRTH_DATE = "birth_date"
        INTAKE = "intake"
        DETAILS = "details"
        READ_BACK = "read_back"
        # The kinds below come with a notice that the clinic sent first.
        REMINDER = "reminder"
        WAITLIST = "waitlist"
        INVITATION = "invitation"

    chat = models.ForeignKey(Chat, on_delete=models.CASCADE, related_name="questions")
    message = models.OneToOneField(Message, on_delete=models.CASCADE, related_name="question")
    kind = models.CharField(max_length=12, choices=Kind.choices)
    request = models.JSONField()
    options = models.JSONField()
    # The chat's other requests. A read-back covers every change among them.
    others = models.JSONField(default=list)
    # The question about the chat's requests, until it is answered or replaced. A side question is never open.
    is_open = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["chat"], condition=models.Q(is_open=True), name="open_proposal")]

    def __str__(self) -> str:
        return self.kind


class ToolSteps(ClinicOwned):
    """The model's tool calls, each with its result, that led to one reply."""

    message = models.OneToOneField(Message, on_delete=models.CASCADE, related_name="tool_steps")
    steps = models.JSONField()

    def __str__(self) -> str:
        return ", ".join(step["name"] for step in self.steps)


class Proposal(ClinicOwned):
    """A change that the staff assistant has read back, to a person or through a key."""

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        DECLINED = "declined"
        REFUSED = "refused"

    user = models.ForeignKey(User, on_delete=models.CASCADE, null=True, related_name="+")
    key = models.ForeignKey(ApiKey, on_delete=models.CASCADE, null=True, related_name="+")
    # In a chat, the message that carries the read-back.
    message = models.OneToOneField(Message, on_delete=models.CASCADE, null=True, related_name="+")
    tool = models.CharField(max_length=40)
    arguments = models.JSONField()
    read_back = models.TextField()
    language = models.CharField(max_length=8)
    state = models.CharField(max_length=8, choices=State.choices, default=State.OPEN)
    outcome = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["clinic"], condition=models.Q(state="open"), name="open_staff_proposal")]

    def __str__(self) -> str:
        return self.tool


class ModelUsage(ClinicOwned):
    """One request to a model."""

    chat = models.ForeignKey(
        Chat, on_delete=models.SET_NULL, null=True, related_name="+", verbose_name=_("conversation")
    )
    model = models.CharField(_("model"), max_length=120)
    input_tokens = models.PositiveIntegerField(_("input tokens"))
    cached_tokens = models.PositiveIntegerField(_("of which cached"))
    output_tokens = models.PositiveIntegerField(_("output tokens"))
    # Empty if the model's prices were not given.
    cost = models.DecimalField(_("cost (US$)"), max_digits=14, decimal_places=6, null=True)
    # Whether the clinic paid for it, and not the operator.
    on_own_key = models.BooleanField(default=False, editable=False)
    duration_ms = models.PositiveIntegerField(_("time (ms)"))
    created_at = models.DateTimeField(_("when"), auto_now_add=True)

    class Meta:
        verbose_name = _("model request")
        verbose_name_plural = _("model usage")
        indexes = [models.Index(fields=["clinic", "created_at"])]

    def __str__(self) -> str:
        return self.model


class AgentCall(ClinicOwned):
    """What came of one turn, whoever answered it."""

    class Status(models.TextChoices):
        OK = "ok", _("Answered")
        FAILED = "failed", _("Failed")
        SKIPPED = "skipped", _("Not asked")
        PAUSED = "paused", _("Paused")
        DISCARDED = "discarded", _("Discarded: someone stepped in")

    instance = models.ForeignKey(
        Instance, on_delete=models.CASCADE, related_name="+", db_index=False, verbose_name=_("number")
    )
    chat = models.ForeignKey(
        Chat, on_delete=models.CASCADE, related_name="+", db_index=False, verbose_name=_("conversation")
    )
    message = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")
    status = models.CharField(_("outcome"), max_length=12, choices=Status.choices, default=Status.OK)
    reason = models.CharField(_("reason"), max_length=20, blank=True)
    detail = models.CharField(_("details"), max_length=300, blank=True)
    http_status = models.PositiveSmallIntegerField(_("HTTP status"), null=True)
    duration_ms = models.PositiveIntegerField(_("time (ms)"), default=0)
    reply = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")
    advances_booking = models.BooleanField(default=False)
    actions = models.JSONField(default=list)
    created_at = models.DateTimeField(_("when"), auto_now_add=True, db_index=True)

    class Meta:
        verbose_name = _("turn")
        verbose_name_plural = _("call log")
        indexes = [
            models.Index(fields=["instance", "id"]),
            models.Index(fields=["chat", "created_at"]),
            models.Index(fields=["clinic", "status", "id"]),
        ]

    def __str__(self) -> str:
        return self.get_status_display()

    @property
    def replied(self) -> bool:
        return self.reply_id is not None
