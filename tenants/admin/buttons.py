"""Things to do to one row. Unfold's own row actions run on a GET, so these are POSTs of our own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.db.models import Model
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.utils.functional import Promise

from tenants.admin.pages import admin_url

Method = TypeVar("Method", bound=Callable[..., Any])
STATE_PARAMETER = "_state"


@dataclass(frozen=True)
class Button:
    name: str
    label: str | Promise
    icon: str
    verb: str
    shown_if: Callable[[Any], bool]
    # With a warning, a GET asks "are you sure?" first.
    warning: str | Promise
    done: str | Promise

    def render(self, row: Model, state: str = "", back: str = "") -> str:
        if not self.shown_if(row):
            return ""
        query = urlencode({STATE_PARAMETER: state, **({"back": back} if back else {})})
        url = f"{admin_url(row, self.name, row.pk)}?{query}"
        return render_to_string("admin/parts/button.html", {"button": self, "url": url})


def drawn_by_its_page(row: Any) -> bool:
    """The `shown_if` of a button that a template places by itself, such as a switch."""
    return False


def switch(url: str, *, is_on: bool, label: str | Promise) -> str:
    """An on/off switch. It posts the state to reach, so a second click from a stale page undoes nothing."""
    return render_to_string("admin/parts/switch.html", {"url": url, "is_on": is_on, "label": label})


def wants_on(request: HttpRequest) -> bool:
    return request.POST.get("turn") == "on"


def button(
    label: str | Promise,
    icon: str,
    *,
    verb: str = "change",
    shown_if: Callable[[Any], bool] = lambda row: True,
    warning: str | Promise = "",
    done: str | Promise = "",
) -> Callable[[Method], Method]:
    """Make `method(request, row)` a button for those who hold the permission to `verb` the model."""

    def mark(method: Method) -> Method:
        vars(method)["button"] = Button(method.__name__, label, icon, verb, shown_if, warning, done)
        return method

    return mark
