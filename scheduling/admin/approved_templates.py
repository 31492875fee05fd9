"""Mapping each notice to an approved WhatsApp template. The page is in this app, which defines the notices."""

import re
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold import widgets

from channels_app.models import Template
from channels_app.outbound.approved_templates import (
    COMMON_FACTS,
    fetch_templates,
    instances_with_templates,
    numbers_at_meta,
    remove_template,
    save_template,
)
from channels_app.providers.base import ProviderError
from scheduling.models import Notice
from scheduling.notices import texts
from scheduling.notices.rules import ABOUT_ATTENDING
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.pages import AdminRequest

PURPOSES = {
    Template.CHOSEN: _("For staff to choose, in a conversation or for a list"),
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
        if purpose == Template.CHOSEN:  # staff fill its variables each time
            return []
        own = texts.placeholders(Notice(purpose)) if purpose in Notice.values else []
        own += ["link"] if purpose in ABOUT_ATTENDING else []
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
                "fields": ["instance", "purpose", "name", "language", "body", "parameters", "buttons"],
            },
        )
    ]
    list_before_template = "admin/reaching_out/above_templates.html"

    def extra_pages(self) -> list[URLPattern]:
        return [self.page_path("fetch/", "fetch", require_POST(self._fetch))]

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changelist_view(request, {"may_fetch": self.may(request, "add") and numbers_at_meta().exists()})

    def _fetch(self, request: AdminRequest) -> HttpResponse:
        if not self.may(request, "add"):
            raise PermissionDenied
        for number in numbers_at_meta():
            try:
                found = _("%(number)s: templates for staff to choose: %(count)s.")
                messages.success(request, found % {"number": number, "count": fetch_templates(number)})
            except ProviderError as error:
                messages.error(request, f"{number}: {error}")
        return self.go_back(request)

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
        return _written(template.parameters) or ", ".join(template.variables)
