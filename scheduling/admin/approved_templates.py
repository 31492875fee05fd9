"""Mapping each notice to an approved WhatsApp template. The page is in this app, which defines the notices."""

import re
from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from channels_app.models import Template
from channels_app.outbound.approved_templates import (
    COMMON_FACTS,
    instances_with_templates,
    remove_template,
    save_template,
)
from scheduling.models import Notice
from scheduling.notices import texts
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.pages import AdminRequest

PURPOSES = {
    **dict(Notice.choices),
    Template.STAFF_ALERT: _("Alert to the owner or to staff"),
    Template.OTHER: _("Any other text, from staff or another system"),
}
PARAMETER = re.compile(r"(?:([A-Za-z0-9_]{1,60}) *= *)?\{?([^{}=]+)\}?")


def _written(parameters: list[list[str]]) -> str:
    return ", ".join((f"{name}=" if name else "") + texts.spelled([fact]) for name, fact in parameters)


class TemplateForm(forms.ModelForm):
    purpose = forms.ChoiceField(
        label=_("Message"), choices=list(PURPOSES.items()), widget=widgets.UnfoldAdminSelectWidget
    )
    parameters = forms.CharField(
        label=_("Parameters"),
        required=False,
        max_length=1000,
        widget=widgets.UnfoldAdminTextInputWidget,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["parameters"] = _written(self.instance.parameters)
        self.fields["parameters"].help_text = _(
            "What fills the template, in its order, such as %(example)s. For named parameters: patient=%(name)s. "
            "Besides those under Message texts, %(text)s is the whole message and %(options)s its numbered options."
        ) % {
            "example": texts.spelled(["name", "clinic", "when"]),
            **{fact: texts.spelled([fact]) for fact in COMMON_FACTS},
        }
        if isinstance(number := self.fields["instance"], forms.ModelChoiceField):
            number.queryset, number.empty_label = instances_with_templates(), None

    def clean_parameters(self) -> list[list[str]]:
        purpose = self.cleaned_data.get("purpose", "")
        own = texts.placeholders(Notice(purpose)) if purpose in Notice.values else []
        known, parameters = list(dict.fromkeys([*own, *COMMON_FACTS])), []
        for typed in filter(None, map(str.strip, self.cleaned_data["parameters"].split(","))):
            match = PARAMETER.fullmatch(typed)
            if not match or texts.fact_named(match[2]) not in known:
                problem = _("%(placeholder)s is not a placeholder of this message. Use: %(known)s.")
                raise forms.ValidationError(problem, params={"placeholder": typed[:40], "known": texts.spelled(known)})
            parameters.append([match[1] or "", texts.fact_named(match[2])])
        needed = texts.essential(Notice(purpose)) if own else ["text"]
        given = {fact for _name, fact in parameters}
        if "text" not in given and (missing := [fact for fact in needed if fact not in given]):
            raise forms.ValidationError(
                _("This message must have %(missing)s."), params={"missing": texts.spelled(missing)}
            )
        return parameters


@admin.register(Template)
class TemplateAdmin(ServiceAdmin):
    form = TemplateForm
    list_display = ["use", "name", "language", "filled_with", "instance"]
    list_select_related = ["instance"]
    fieldsets = [
        (
            None,
            {
                "description": _(
                    "On WhatsApp's official route, only an approved template reaches someone who has not written in "
                    "the last 24 hours. A message that has none goes to Needs attention."
                ),
                "fields": ["instance", "purpose", "name", "language", "parameters", "buttons"],
            },
        )
    ]

    def save(self, request: AdminRequest, template: Template, form: forms.ModelForm) -> None:
        save_template(template)

    @button(_("Remove"), "delete", verb="delete", warning=_("This message will no longer go outside the 24 hours."))
    def remove(self, request: AdminRequest, template: Template) -> None:
        remove_template(template)

    @admin.display(description=_("message"))
    def use(self, template: Template) -> str:
        return str(PURPOSES[template.purpose])

    @admin.display(description=_("parameters"))
    def filled_with(self, template: Template) -> str:
        return _written(template.parameters)
