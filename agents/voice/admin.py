from typing import Any
from urllib.parse import quote

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from agents.voice import intake
from agents.voice.assistant import save_voice
from agents.voice.models import PhoneCall, Voice
from channels_app.admin.people import PhoneSearchAdmin
from channels_app.models import Chat
from scheduling.booking.queries import appointments
from tenants.admin.base import ListOnlyAdmin, SingleRowAdmin
from tenants.admin.lists import Tabs, link, tag
from tenants.admin.pages import AdminRequest, admin_url

Outcome = PhoneCall.Outcome
TONES: dict[str, str] = {Outcome.COMPLETED: "good", Outcome.MISSED: "bad", Outcome.DROPPED: "warn"}
URGENCIES = {"routine": _("Routine"), "soon": _("Soon"), "urgent": _("Urgent")}


@admin.register(Voice)
class VoiceAdmin(SingleRowAdmin):
    fields = [
        "answers_calls",
        "greeting",
        "voice_provider",
        "voice_id",
        "follows_language",
        "max_minutes",
        "records_calls",
        "texts_back",
    ]

    def save(self, request: AdminRequest, voice: Voice, form: forms.ModelForm) -> None:
        save_voice(voice)


class ByOutcome(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {
            "all": (_("All"), Q()),
            "lost": (_("Missed or dropped"), Q(outcome__in=[Outcome.MISSED, Outcome.DROPPED])),
        }


@admin.register(PhoneCall)
class PhoneCallAdmin(PhoneSearchAdmin, ListOnlyAdmin):
    phone_field = "chat__contact__phone"
    list_display = ["created_at", "caller", "result", "length", "cost"]
    list_filter = [ByOutcome]
    search_fields = ["chat__contact__folded_name", "intake__name"]
    search_help_text = _("Name or phone")
    ordering = ["-created_at"]
    fields = ["created_at", "conversation", "result", "length", "cost"]
    change_form_template = "admin/agents/phone_call.html"

    def get_queryset(self, request: AdminRequest) -> QuerySet[PhoneCall]:
        return super().get_queryset(request).select_related("chat__contact", "callback")

    def page_context(self, request: AdminRequest, call: PhoneCall) -> dict[str, Any]:
        asked = intake.questions()
        told = {
            _("Need"): call.intake.get("need"),
            _("Urgency"): URGENCIES.get(call.intake.get("urgency")),
            **{asked.get(key, key): answer for key, answer in call.intake.get("answers", {}).items()},
        }
        return {
            "told": {label: value for label, value in told.items() if value},
            "visits": appointments().filter(calls=call),
            "steps": call.steps.all(),
            "vapi_log": f"https://dashboard.vapi.ai/calls/{quote(call.vapi_id, safe='')}",
        }

    @admin.display(description=_("caller"))
    def caller(self, call: PhoneCall) -> str:
        return str(call)

    @admin.display(description=_("caller"))
    def conversation(self, call: PhoneCall) -> str:
        return link(admin_url(Chat, "change", call.chat_id), call)

    @admin.display(description=_("outcome"))
    def result(self, call: PhoneCall) -> str:
        return tag(call.get_outcome_display(), TONES.get(call.outcome, "plain"))

    @admin.display(description=_("duration"), ordering="seconds")
    def length(self, call: PhoneCall) -> str:
        return "-" if call.seconds is None else "{}:{:02}".format(*divmod(call.seconds, 60))
