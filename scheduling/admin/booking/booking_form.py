from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminSelectWidget

from scheduling.availability.need import ON_FILE, Payer
from scheduling.booking.series import MAX_WEEKS
from scheduling.models import HealthPlan
from tenants.admin.fields import switch_field


class MoveForm(forms.ModelForm):
    notify = switch_field(
        _("Tell the patient"),
        _("Sends the new or changed time on WhatsApp. Reminders go out either way."),
        initial=True,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["overbooking_reason"] = ""  # each overbooking is a decision of its own


class BookingForm(MoveForm):
    payer = forms.ChoiceField(label=_("Payment"), required=False, widget=UnfoldAdminSelectWidget)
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
        plans = {str(plan.pk): plan for plan in HealthPlan.objects.filter(active=True)}
        self.payers: dict[str, Payer] = {"": ON_FILE, "private": None, **plans}
        choices = [("", _("As on the patient's record")), ("private", _("Private")), *plans.items()]
        self.fields["payer"].choices = choices  # type: ignore[attr-defined]

    def clean_payer(self) -> Payer:
        return self.payers[self.cleaned_data["payer"]]
