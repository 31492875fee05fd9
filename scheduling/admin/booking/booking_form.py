from collections.abc import Iterable
from typing import Any, Self

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminSelectWidget

from scheduling.availability.need import ON_FILE, Payer
from scheduling.booking.series import MAX_WEEKS
from scheduling.models import HealthPlan
from tenants.admin.fields import switch_field


class PayerField(forms.TypedChoiceField):
    """Who pays. A form declares an empty one, and swaps in `of_clinic()` once a clinic is in scope."""

    PRIVATE = "private"

    def __init__(self, plans: Iterable[HealthPlan] = ()) -> None:
        by_id = {str(plan.pk): plan for plan in plans}
        payers: dict[str, Payer] = {self.PRIVATE: None, **by_id}
        super().__init__(
            label=_("Payment"),
            required=False,
            widget=UnfoldAdminSelectWidget,
            choices=[("", _("As on the patient's record")), (self.PRIVATE, _("Private")), *by_id.items()],
            coerce=payers.get,
            empty_value=ON_FILE,
        )

    @classmethod
    def of_clinic(cls) -> Self:
        return cls(HealthPlan.objects.filter(active=True))


class MoveForm(forms.ModelForm):
    linked = [("professional", "starts_at", "service")]
    notify = switch_field(
        _("Tell the patient"),
        _("Sends the new or changed time on WhatsApp. Reminders go out either way."),
        initial=True,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["overbooking_reason"] = ""  # each overbooking is a decision of its own
        if isinstance(plan := self.fields.get("health_plan"), forms.ModelChoiceField):
            plan.empty_label = _("Private")


class BookingForm(MoveForm):
    payer = PayerField()
    weeks = forms.IntegerField(
        label=_("Repeat weekly (number of visits)"),
        required=False,
        min_value=1,
        max_value=MAX_WEEKS,
        widget=UnfoldAdminIntegerFieldWidget,
    )
    deposit_paid = switch_field(_("The deposit is already paid"), _("Only for a service that asks for one."))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["payer"] = PayerField.of_clinic()
