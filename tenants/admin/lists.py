"""Pieces for list pages."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.db.models import Q, QuerySet, TextChoices
from django.utils.functional import Promise
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _


class FilterAboveList(SimpleListFilter):
    """A filter that its page draws above the list, so that it needs no "Filters" button."""


class Tabs(FilterAboveList):
    """The first tab is the default."""

    title = _("list")
    parameter_name = "show"

    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        raise NotImplementedError

    @cached_property
    def _tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        """Django asks for the chosen tab dozens of times, and a tab's condition may take queries."""
        return self.tabs()

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [(key, str(label)) for key, (label, _condition) in self._tabs.items()]

    def value(self) -> str:
        chosen, known = super().value(), list(self._tabs)
        return chosen if chosen in known else known[0]

    def queryset(self, request: Any, queryset: QuerySet) -> QuerySet:
        return queryset.filter(self._tabs[self.value()][1])

    def choices(self, changelist: Any) -> Iterator[Any]:
        return islice(super().choices(changelist), 1, None)  # without Django's "All"


def tabs_of(field: str, choices: type[TextChoices]) -> type[Tabs]:
    """All rows, and then those with each of the field's choices."""

    class ByChoice(Tabs):
        def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
            return {"all": (_("All"), Q()), **{each.value: (each.label, Q((field, each))) for each in choices}}

    return ByChoice


def tag(text: str | Promise, tone: str = "plain") -> str:
    """A small coloured label. The tones are good, warn, bad and plain."""
    return format_html('<span class="b-tag b-{}">{}</span>', tone, text)


def lines(first: object, second: object) -> str:
    """A cell with a remark under its main text."""
    return format_html('<div>{}<div class="b-remark">{}</div></div>', first, second)


def link(url: str, text: object) -> str:
    return format_html('<a class="b-link" href="{}">{}</a>', url, text)
