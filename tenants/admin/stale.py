"""Forms that save only what their user changed, however long the page has been open."""

from collections.abc import Sequence
from datetime import date, time
from functools import cached_property
from typing import Any

from django import forms
from django.forms.widgets import ChoiceWidget
from django.utils.formats import localize
from django.utils.html import format_html, strip_tags
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.text import digest_of
from tenants.admin.fields import WeekWidget

# Holds a digest of each value that the page was drawn from.
SHOWN_FIELD = "_shown"
CHANGED_MEANWHILE = gettext_lazy("This changed while your page was open, so nothing was done. Check it first.")


class MergedField(forms.BoundField):
    """A field with three values: the one that its page showed, the one posted, and the one stored now."""

    form: "MergingForm"

    @property
    def data(self) -> Any:
        return self.stored if self.is_stale and not self.was_edited else super().data

    @cached_property
    def stored(self) -> Any:
        return self._as_posted(self.field.prepare_value(self.initial))

    @cached_property
    def stored_digest(self) -> str:
        return _digest(self.stored)

    @cached_property
    def posted_digest(self) -> str:
        return _digest(self._as_posted(super().data))

    @property
    def is_stale(self) -> bool:
        return bool(self.form.shown) and self.form.shown.get(self.name) != self.stored_digest

    @property
    def was_edited(self) -> bool:
        """A field that the page did not have yet was not edited."""
        return self.form.shown.get(self.name, self.posted_digest) != self.posted_digest

    def _as_posted(self, value: Any) -> Any:
        """What a browser would post for a widget that shows `value`."""
        widget = self.field.widget
        if isinstance(widget, forms.CheckboxInput):
            return bool(value)
        if isinstance(widget, WeekWidget):
            return value or []
        shown: Any = widget.format_value(value)
        if isinstance(shown, list):
            return sorted(shown) if getattr(widget, "allow_multiple_selected", False) else next(iter(shown), "")
        return "\n".join(str(shown or "").strip().splitlines())

    def stored_in_words(self) -> str:
        widget = self.field.widget
        if isinstance(widget, WeekWidget):
            return widget.in_words(self.stored)
        if isinstance(widget, forms.CheckboxInput):
            return _("Yes") if self.stored else _("No")
        if isinstance(self.field, forms.ModelChoiceField):
            rows: Any = self.field.queryset
            return ", ".join(map(str, rows.filter(pk__in=filter(None, widget.format_value(self.stored) or []))))
        if isinstance(widget, ChoiceWidget):
            values = widget.format_value(self.stored) or []
            return ", ".join(strip_tags(str(label)) for value, label in widget.choices if str(value) in values)
        shown = self.field.prepare_value(self.initial)
        return str(localize(shown)) if isinstance(shown, date | time) else self.stored


def _digest(value: Any) -> str:
    return digest_of(repr(value))[:10]


class MergingForm(forms.BaseForm):
    """A field that the user left alone takes the stored value. One that both they and another changed is an error."""

    bound_field_class = MergedField
    # Fields that mean something only together, such as a key and the address that it goes to.
    linked: Sequence[Sequence[str]]

    @cached_property
    def shown(self) -> dict[str, str]:
        pairs = (pair.partition(":") for pair in self.data.get(SHOWN_FIELD, "").split())
        return {name: digest for name, _colon, digest in pairs}

    def shown_input(self) -> str:
        """After a conflict this holds the new values, so saving again replaces them knowingly."""
        digests = " ".join(f"{name}:{field.stored_digest}" for name, field in self._merged().items())
        return format_html('<input type="hidden" name="{}" value="{}">', SHOWN_FIELD, digests)

    def _merged(self) -> dict[str, Any]:
        return {field.name: field for field in self}

    def full_clean(self) -> None:
        super().full_clean()
        fields = self._merged()
        for name, field in fields.items():
            if not field.is_stale or field.posted_digest == field.stored_digest:
                continue
            group = next((names for names in getattr(self, "linked", ()) if name in names), [name])
            if any(fields[each].was_edited for each in group if each in fields):
                text = _("Someone changed this to “%(value)s” while your page was open. Check it, and save again.")
                self.add_error(name, text % {"value": field.stored_in_words()})
