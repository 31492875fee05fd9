"""The one form that a visitor fills in. It is the same for everyone, whatever is on file."""

import secrets
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.phones import parse_phone
from scheduling.availability.need import Need
from scheduling.availability.rules import age_decides
from scheduling.patients.collecting import Detail, Kind, birth_date_detail, clean_detail, details_to_collect
from scheduling.patients.names import as_a_full_name
from scheduling.patients.values import LONGEST_TEXT, clean_text, sexes_in_words
from scheduling.web.records import QUESTION
from tenants.scope import current_clinic

INPUTS: dict[str, dict[str, str]] = {
    Kind.BIRTH_DATE: {"type": "date", "autocomplete": "bday", "min": "1900-01-01"},
    Kind.DATE: {"type": "date"},
    Kind.CPF: {"inputmode": "numeric"},
    Kind.EMAIL: {"type": "email", "autocomplete": "email"},
    Kind.NUMBER: {"inputmode": "decimal"},
}


def _text(label: str, *, required: bool = False, help_text: str = "", **attrs: str) -> forms.CharField:
    widget = forms.TextInput(attrs)
    return forms.CharField(label=label, required=required, help_text=help_text, max_length=LONGEST_TEXT, widget=widget)


class DetailsForm(forms.Form):
    # The address of the booking's page is made with the form, so that sending the form twice makes one booking.
    secret = forms.RegexField(r"^[0-9a-f]{40}\Z", initial=lambda: secrets.token_hex(20), widget=forms.HiddenInput)
    # The price and the deposit that the page showed.
    terms = forms.CharField(max_length=40, required=False, widget=forms.HiddenInput)

    def __init__(self, need: Need, *args: Any, is_a_visit: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.fields["name"] = _text(_("Patient's full name"), required=True, autocomplete="name")
        why = _("With the area code. Confirmations and reminders go there.")
        self.fields["phone"] = _text(_("Mobile phone"), required=True, help_text=why, type="tel", autocomplete="tel")
        needs_age = age_decides(need)
        asked = details_to_collect(need.plan is not None) if is_a_visit else []
        self.details = {detail.key: detail for detail in [*([birth_date_detail()] if needs_age else []), *asked]}
        for key, detail in self.details.items():
            self.fields[key] = self._field(detail, required=needs_age and key == Kind.BIRTH_DATE)
        questions = need.service.intake_questions if is_a_visit else []
        self.questions = {f"answer_{number}": question for number, question in enumerate(questions)}
        self.fields.update({name: _text(question, required=True) for name, question in self.questions.items()})

    def _field(self, detail: Detail, *, required: bool) -> forms.Field:
        label = detail.name if required else _("%(detail)s (optional)") % {"detail": detail.name}
        lists: dict[str, Any] = {
            Kind.SEX: zip(["female", "male", "other"], sexes_in_words(), strict=True),
            Kind.YES_NO: [("yes", _("yes")), ("no", _("no"))],
            Kind.CHOICE: [(option, option) for option in detail.options],
        }
        if detail.kind in lists:
            return forms.ChoiceField(label=label, required=False, choices=[("", ""), *lists[detail.kind]])
        attrs = INPUTS.get(detail.kind, {})
        if detail.kind == Kind.BIRTH_DATE:
            attrs = {**attrs, "max": timezone.localdate().isoformat()}
        for_whom = _("Only for a patient under 18.") if detail.kind == Kind.GUARDIAN else ""
        return _text(label, required=required, help_text=for_whom, **attrs)

    @property
    def has_optional_fields(self) -> bool:
        return any(not field.field.required for field in self.visible_fields())

    def clean_name(self) -> str:
        """Our messages quote the name, so it must not be able to carry a link or a number."""
        if name := as_a_full_name(self.cleaned_data["name"].split()):
            return name
        raise ValidationError(_("Please write the first and last names, with letters only."))

    def clean(self) -> None:
        for name, typed in list(self.cleaned_data.items()):
            try:
                self.cleaned_data[name] = typed and self._cleaned(name, typed)
            except Refusal as refusal:
                self.add_error(name, str(refusal))

    def _cleaned(self, name: str, typed: str) -> str:
        if name == "phone":
            return parse_phone(typed, current_clinic().country)
        return clean_detail(self.details[name], typed) if name in self.details else clean_text(typed)

    def _keys(self) -> dict[str, str]:
        """For each field, its key in a booking's `answers`."""
        return {key: key for key in self.details} | {name: QUESTION + each for name, each in self.questions.items()}

    def answers(self) -> dict[str, str]:
        return {key: self.cleaned_data[name] for name, key in self._keys().items() if self.cleaned_data[name]}

    def start_with(self, answers: dict[str, str]) -> None:
        self.initial.update({name: answers.get(key, "") for name, key in self._keys().items()})
