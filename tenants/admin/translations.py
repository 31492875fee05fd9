"""The form on which a clinic translates its own texts into one of its languages."""

from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.db import transaction
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from unfold.widgets import UnfoldAdminTextareaWidget

from tenants.clinics.translations import save_translation, texts_to_translate
from tenants.models import Translated

LONGEST = 2000
# Each text sends three fields, and Django refuses a form with over 1,000.
TEXTS_PER_PAGE = 50


class TranslationsForm(forms.Form):
    def __init__(self, data: Any, language: str, page: str | None) -> None:
        """A sent form has the texts that it was shown with, whichever page they are on by now."""
        super().__init__(data)
        every = {f"{row._meta.model_name}-{row.pk}-{field}": (row, field) for row, field in texts_to_translate()}
        self.language, self.page = language, Paginator(list(every), TEXTS_PER_PAGE).get_page(page)
        shown = [name for name in every if f"{name}-version" in data] if data else self.page
        self.texts = {name: every[name] for name in shown}
        for name, (row, field) in self.texts.items():
            self.fields[name] = self._field(row, field)
            self.fields[f"{name}-version"] = forms.CharField(
                initial=row.version_of(field), required=False, max_length=16, widget=forms.HiddenInput
            )

    def _field(self, row: Translated, field: str) -> forms.CharField:
        original: Any = row._meta.get_field(field)
        current, stored = row.translation(field, self.language), row.stored_translation(field, self.language)
        advice = format_html('<q class="b-quote">{}</q>', getattr(row, field))
        if stored and not current:
            warning = _("The original has changed, so this translation is no longer sent:")
            advice += format_html('<strong>{}</strong><q class="b-quote">{}</q>', warning, stored["text"])
        return forms.CharField(
            label=f"{capfirst(str(row))}: {original.verbose_name}",
            help_text=advice,
            initial=current,
            show_hidden_initial=True,  # so that a stale page saves only what was typed on it
            required=False,
            max_length=LONGEST,
            widget=UnfoldAdminTextareaWidget({"rows": 2, "lang": self.language}),
        )

    @transaction.atomic
    def save(self) -> None:
        typed = self.cleaned_data
        for name, (row, field) in self.texts.items():
            if name in self.changed_data:
                save_translation(row, field, self.language, typed[name], version=typed[f"{name}-version"])
