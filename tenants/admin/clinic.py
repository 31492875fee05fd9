"""The settings of the clinic in scope, and the operator's list of all clinics."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils import translation
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from common.languages import LANGUAGES, language_choices
from common.phones import display_phone
from tenants.accounts.roles import clinics_of
from tenants.admin.base import ServiceAdmin
from tenants.admin.fields import WeekField, switch_field
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.admin.translations import TranslationsForm
from tenants.clinics.records import create_clinic, save_clinic
from tenants.clinics.safety_texts import standard_crisis_text, standard_emergency_text
from tenants.models import Clinic, OpeningHours
from tenants.scope import active_clinic, current_clinic

PHONES = ["owner_phone", "on_call_phone"]


class SettingsForm(forms.ModelForm):
    patient_languages = forms.MultipleChoiceField(
        label=_("Languages for patients"),
        required=False,
        choices=language_choices,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=_("A patient who writes in one of these is answered in it. The clinic's own is always offered."),
    )
    hours = WeekField(
        OpeningHours, label=_("Opening hours"), help_text=_("When a person is at the desk. Patients are told these.")
    )
    keeps_clock_times = switch_field(
        _("If the time zone changes, booked visits keep their clock time"),
        _("On: a visit at 09:00 stays at 09:00. Off: it keeps its instant and shows another hour, and nobody is told."),
        initial=True,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.initial["patient_languages"] = self.instance.offered_languages
            self.initial["hours"] = WeekField.typed(OpeningHours.objects.all())
            self.initial.update({name: display_phone(self.initial[name]) for name in PHONES})
            self._show_standard_text("crisis_text", standard_crisis_text)
            self._show_standard_text("emergency_text", standard_emergency_text)

    def _show_standard_text(self, name: str, text_for: Callable[[str], str]) -> None:
        with translation.override(self.instance.language):
            text = text_for(self.instance.country)
        intro = _("If this is empty, the patient gets our standard text:")
        self.fields[name].help_text = format_html('{}<q class="b-quote">{}</q>', intro, text)


class ClinicAdmin(ServiceAdmin):
    needs_clinic = False
    form = SettingsForm
    list_display_links = None
    search_fields = ["name"]
    readonly_fields = ["own_texts"]
    fieldsets = [
        (None, {"fields": ["name", "address", "prices", "hours"]}),
        (
            _("Place and language"),
            {"fields": ["timezone", "keeps_clock_times", "country", "language", "patient_languages", "own_texts"]},
        ),
        (_("Alerts"), {"fields": [*PHONES, "owner_email", "alerts_by_sms", "escalate_after_minutes"]}),
        (_("Conversations handed to staff"), {"fields": ["end_handoff_after_hours"]}),
        (
            _("Crisis and emergency"),
            {
                "description": _("These go out at once, at any hour, exactly as written. No AI model is involved."),
                "fields": ["crisis_text", "emergency_text"],
            },
        ),
        (_("Quiet hours"), {"fields": ["quiet_from", "quiet_until"]}),
        (_("Logging in"), {"fields": ["requires_two_factor"]}),
    ]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Clinic]:
        return clinics_of(request.user)

    def get_object(self, request: AdminRequest, *args: Any, **kwargs: Any) -> Clinic | None:
        """Only the clinic in scope: the user's role and the opening hours are that clinic's."""
        clinic = super().get_object(request, *args, **kwargs)
        return clinic if clinic == active_clinic() else None

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not request.user.is_superuser:
            return redirect(self.landing_url(current_clinic().pk))
        return super().changelist_view(request, *args, **kwargs)

    def save(self, request: AdminRequest, clinic: Clinic, form: forms.ModelForm) -> HttpResponse:
        if clinic.pk:
            values = form.cleaned_data
            save_clinic(clinic, hours=values["hours"], keeps_clock_times=values["keeps_clock_times"])
            return redirect(self.landing_url(clinic.pk))
        made = create_clinic(clinic.name, timezone=clinic.timezone, language=clinic.language)
        clinic.pk = made.clinic.pk
        secrets = {_("Owner's username"): made.username, _("Password"): made.password, _("API key"): made.api_key}
        return self.show_once(request, clinic.name, secrets)

    def extra_pages(self) -> list[URLPattern]:
        return [self.row_path("translations", self.translations)]

    def translations(self, request: AdminRequest, clinic: Clinic) -> HttpResponse:
        if not self.may(request, "change"):
            raise PermissionDenied
        others, back = clinic.offered_languages[1:], self.landing_url(clinic.pk)
        language = request.GET.get("language") or next(iter(others), "")
        if not others or language not in LANGUAGES:
            messages.error(request, _("First tick another language for patients."))
            return redirect(back)
        form = TranslationsForm(request.POST or None, language, request.GET.get("p"))
        if form.is_valid():
            form.save()
            messages.success(request, _("Saved."))
            return redirect(request.get_full_path())
        tabs = [(code, LANGUAGES[code].own_name) for code in dict.fromkeys([*others, language])]
        context = {"title": _("Translations"), "opts": self.opts, "original": clinic, "form": form, "back": back}
        return render_page(request, "admin/accounts/translations.html", languages=tabs, **context)

    @admin.display(description=_("Translations"))
    def own_texts(self, clinic: Clinic) -> str:
        return link(admin_url(Clinic, "translations", clinic.pk), _("Translate the clinic's own texts"))

    @admin.display(description="")
    def entrance(self, clinic: Clinic) -> str:
        return render_to_string("admin/parts/enter_clinic.html", {"clinic": clinic})
