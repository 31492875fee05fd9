"""The part of a form in which staff write a message, or fill in an approved template."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import Http404, HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from channels_app.models import Instance, Template
from channels_app.outbound.approved_templates import LONGEST_TEXT, LONGEST_VALUE, fill_in, templates_to_choose
from channels_app.outbound.routes import texting_instances
from common.text import whole_number


@dataclass(frozen=True)
class Route:
    """The number and the template that the page's address names, among those on offer."""

    numbers: list[Instance]
    number: Instance
    templates: list[Template]
    template: Template | None


def route_in(request: HttpRequest, usual: Instance) -> Route:
    numbers = list(texting_instances().order_by("pk"))
    number = _named(request, "number", numbers) or usual
    templates = list(templates_to_choose(number))
    return Route(numbers, number, templates, _named(request, "template", templates))


def _named(request: HttpRequest, parameter: str, rows: list[Any]) -> Any:
    if parameter not in request.GET:
        return None
    row = next((row for row in rows if row.pk == whole_number(request.GET[parameter])), None)
    if row is None:
        raise Http404
    return row


class WordingForm(forms.Form):
    def __init__(self, template: Template | None, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.template = template
        own = {
            f"value_{name}": forms.CharField(
                label=f"{{{{{name}}}}}", max_length=LONGEST_VALUE, widget=widgets.UnfoldAdminTextInputWidget
            )
            for name in (template.variables if template else ())
        }
        if template is None:
            box = widgets.UnfoldAdminTextareaWidget({"rows": 5})
            own["text"] = forms.CharField(label=_("Message"), max_length=LONGEST_TEXT, widget=box)
        self.fields.update(own)
        self.wording_names = list(own)

    def wording_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.wording_names]

    def wording(self) -> tuple[str, dict[str, Any]]:
        """The text, and the template that it was filled from."""
        if self.template is None:
            return self.cleaned_data["text"].replace("\r\n", "\n"), {}
        return fill_in(self.template, {name: self.cleaned_data[f"value_{name}"] for name in self.template.variables})
