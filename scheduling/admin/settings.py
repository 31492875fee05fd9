"""The booking rules, the wording of notices and booking alerts."""

from typing import Any

from django import forms
from django.contrib import admin
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget, UnfoldAdminSelectWidget, UnfoldAdminTextareaWidget

from common.errors import Refusal
from common.languages import LANGUAGES
from scheduling.admin.base import DisplacingForm, RemovableAdmin, displace_by
from scheduling.admin.outlooks import showing_outlooks
from scheduling.availability.closures import states
from scheduling.catalog.policy import save_policy
from scheduling.models import AlertRecipient, MessageText, Notice, Policy
from scheduling.models.policy import has_pix
from scheduling.notices import texts
from scheduling.notices.booking_alerts import save_recipient
from scheduling.patients.collecting import offered_details
from tenants.admin.base import SingleRowAdmin
from tenants.admin.pages import AdminRequest
from tenants.scope import current_clinic


def _details_field(label: StrOrPromise, *, plan: bool) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label,
        required=False,
        choices=lambda: [(detail.key, detail.name) for detail in offered_details(plan=plan)],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )


class PolicyForm(DisplacingForm):
    collect_for_private = _details_field(_("For a private visit"), plan=False)
    collect_for_plan = _details_field(_("For a visit through a health plan"), plan=True)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["state"].widget = UnfoldAdminSelectWidget(choices=[("", "—"), *states().items()])
        if current_clinic().country != "BR":
            self.fields["closes_on_optional_holidays"].help_text = ""


@admin.register(Policy)
class PolicyAdmin(SingleRowAdmin):
    form = PolicyForm
    fieldsets = [
        (None, {"fields": ["notice_minutes", "horizon_days", "hold_minutes", "free_return_days", "series_weeks"]}),
        (
            _("What the assistant asks a patient for"),
            {
                "fields": ["collect_for_private", "collect_for_plan"],
                "description": _(
                    "It asks after the time is chosen, and only for what the record lacks. For a guardian, it "
                    "first asks for the birth date, and goes on only for a minor."
                ),
            },
        ),
        (_("Late changes and arrivals"), {"fields": ["late_change_hours", "late_change_text", "tolerance_minutes"]}),
        (_("Reminders"), {"fields": ["first_reminder_hours", "last_reminder_minutes", "last_reminder_in_quiet_hours"]}),
        (_("Filling the agenda"), {"fields": ["waitlist_minutes", "follows_up", "rebooks_no_shows"]}),
        (_("After a visit"), {"fields": ["asks_for_rating", "rating_hours", "rating_every_days", "review_link"]}),
        (_("Deposits"), {"fields": ["payment_link", "pix_key", "pix_city", "deposit_minutes"]}),
        (_("Holidays"), {"fields": ["closes_on_holidays", "closes_on_optional_holidays", "state", "displace"]}),
    ]

    def get_fieldsets(self, request: AdminRequest, obj: Policy | None = None) -> list[Any]:
        foreign = [] if has_pix() else ["pix_key", "pix_city"]
        return [
            (title, {**group, "fields": [name for name in group["fields"] if name not in foreign]})
            for title, group in super().get_fieldsets(request, obj)
        ]

    def save(self, request: AdminRequest, policy: Policy, form: forms.ModelForm) -> None:
        with showing_outlooks(request):
            save_policy(policy, displace_by=displace_by(form))


TEXT_FIELDS = {f"{code[:2]}_{kind}": (code, kind) for code in LANGUAGES for kind in Notice}


def _standard(language: str, kind: Notice) -> str:
    with translation.override(language):
        return texts.editable_standard(kind)


class _TextsForm(forms.ModelForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        own = {(text.language, text.kind): text.text for text in MessageText.objects.all()}
        for name, (language, kind) in TEXT_FIELDS.items():
            if language not in current_clinic().offered_languages:
                del self.fields[name]  # its text stays stored
                continue
            self.initial[name] = own.get((language, kind)) or _standard(language, kind)
            with translation.override(language):
                self.fields[name].help_text = texts.spelled(texts.placeholders(kind))


TextsForm = type(
    "TextsForm",
    (_TextsForm,),
    {
        name: forms.CharField(
            label=kind.label, required=False, max_length=1000, widget=UnfoldAdminTextareaWidget({"rows": 2})
        )
        for name, (_language, kind) in TEXT_FIELDS.items()
    },
)


@admin.register(MessageText)
class TextsAdmin(SingleRowAdmin):
    form = TextsForm

    def get_fieldsets(self, request: AdminRequest, obj: MessageText | None = None) -> list[Any]:
        advice = _("Others may read a patient's phone, so name no diagnosis or exam. Empty a text to get ours back.")
        return [
            (
                LANGUAGES[code].own_name,
                {"description": advice, "fields": [name for name, field in TEXT_FIELDS.items() if field[0] == code]},
            )
            for code in current_clinic().offered_languages
        ]

    def save(self, request: AdminRequest, row: MessageText, form: forms.ModelForm) -> None:
        for name in form.changed_data:
            (language, kind), text = TEXT_FIELDS[name], form.cleaned_data[name]
            try:
                texts.save_text(kind, language, "" if text == _standard(language, kind) else text)
            except Refusal as refusal:
                raise Refusal(str(refusal), field=name) from refusal


@admin.register(AlertRecipient)
class AlertRecipientAdmin(RemovableAdmin):
    list_display = fields = ["name", "channel", "address", "professional"]
    list_select_related = ["professional"]

    def save(self, request: AdminRequest, recipient: AlertRecipient, form: forms.ModelForm) -> None:
        save_recipient(recipient)
