from django.db import models
from django.utils.translation import gettext_lazy as _

from channels_app.models import Message
from common.fields import index_where_set
from scheduling.models.appointment import Appointment
from tenants.models import ClinicOwned

HIGHEST_LOW_SCORE = 6


class Rating(ClinicOwned):
    """The question after a visit, and its answer. It is yet to be asked while it has a `due_at`."""

    appointment = models.OneToOneField(
        Appointment, on_delete=models.CASCADE, related_name="rating", verbose_name=_("appointment")
    )
    due_at = models.DateTimeField(null=True)
    asked_at = models.DateTimeField(null=True)
    question = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")
    answered_at = models.DateTimeField(_("answered"), null=True)
    # The patient's words stay in the conversation, and expire with it.
    answer = models.ForeignKey(Message, on_delete=models.SET_NULL, null=True, related_name="+")
    # From 0 to 10. An answer in words has none.
    score = models.PositiveSmallIntegerField(_("score"), null=True)
    is_low = models.BooleanField(default=False)

    class Meta:
        verbose_name = _("score")
        verbose_name_plural = _("scores")
        indexes = [index_where_set("due_at", "rating_due"), models.Index(fields=["clinic", "answered_at", "score"])]

    def __str__(self) -> str:
        return str(self.appointment)

    @property
    def comment(self) -> str:
        return self.answer.text if self.answer and not self.answer.deleted_at else ""
