"""Why a model gives no answer, and which ones are failing."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from common.http import PRIVATE_ADDRESS
from tenants.models import ClinicOwned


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
