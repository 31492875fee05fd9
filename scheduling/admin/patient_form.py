"""The patient's form, with the fields that the clinic has added."""

from typing import Any

from django import forms
from django.db import models
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from common.errors import Refusal
from scheduling.models import PatientField
from scheduling.models.patient import has_cpf
from scheduling.patients.details import Kind
from scheduling.patients.own_fields import Value, value_of
from scheduling.patients.values import LONGEST_TEXT, clean_cpf
from tenants.admin.fields import FIELD_OVERRIDES, TypedDecimalField


class CpfField(forms.CharField):
    def to_python(self, value: Any) -> str:
        typed = super().to_python(value)
        try:
            return clean_cpf(typed) if typed else ""
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


class PatientForm(forms.ModelForm):
    own_fields: list[PatientField] = []
    linked = [("health_plan", "plan_card_number")]

    phone = forms.CharField(
        label=_("Phone"),
        required=False,
        max_length=40,
        widget=UnfoldAdminTextInputWidget({"inputmode": "tel"}),
        help_text=_("With the area code. Reminders go to this WhatsApp; several patients may share one."),
    )
    cpf = CpfField(label=_("CPF"), required=False, widget=UnfoldAdminTextInputWidget({"inputmode": "numeric"}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["phone"] = self.initial.get("contact_phone", self.instance.shown_phone)
        self.initial["cpf"] = self.instance.shown_cpf
        if not has_cpf() and not self.instance.cpf:
            self.fields.pop("cpf", None)
        for field in (field for field in self.own_fields if field.key in self.fields):
            stored = self.instance.custom_fields.get(str(field.pk), "")
            self.initial[field.key] = stored if field.kind == Kind.YES_NO else value_of(self.instance, field)
            if field.kind == Kind.CHOICE:  # an option that was taken away is still shown where it is stored
                self.fields[field.key] = _select(field, {each: each for each in [*field.options, stored] if each})

    def own_values(self) -> dict[PatientField, Value]:
        return {field: self.cleaned_data[field.key] for field in self.own_fields if field.key in self.changed_data}


def form_with(own_fields: list[PatientField]) -> type[PatientForm]:
    inputs = {field.key: _input_for(field) for field in own_fields}
    return type("PatientForm", (PatientForm,), {"own_fields": own_fields, **inputs})


def _input_for(field: PatientField) -> forms.Field:
    options: dict[str, Any] = {"label": field.name, "required": False}
    match field.kind:
        case Kind.NUMBER:
            return TypedDecimalField(max_digits=21, decimal_places=6, **options)
        case Kind.DATE:
            return forms.DateField(**FIELD_OVERRIDES[models.DateField], **options)
        case Kind.YES_NO | Kind.CHOICE:
            return _select(field, {"yes": _("Yes"), "no": _("No")})
    return forms.CharField(max_length=LONGEST_TEXT, widget=UnfoldAdminTextInputWidget, **options)


def _select(field: PatientField, choices: dict[str, Any]) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=field.name, required=False, choices=[("", "—"), *choices.items()], widget=UnfoldAdminSelectWidget
    )
