"""The call log: what came of each turn, and why."""

from django.contrib import admin
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from agents.models import MODEL_DOWN_REASONS, AgentCall
from channels_app.admin.people import PhoneSearchAdmin
from channels_app.models import Chat, Message, SilenceReason
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.lists import lines, link, tabs_of, tag
from tenants.admin.pages import AdminRequest, admin_url

Status = AgentCall.Status
TONES: dict[str, str] = {Status.OK: "good", Status.FAILED: "bad", Status.PAUSED: "warn"}
REASONS = {
    **dict(SilenceReason.choices),
    "pairing": _("The contact was waiting for approval"),
    "not_staff": _("The phone no longer belongs to a member of staff"),
    "stale": _("A message arrived too late for the assistant"),
    "unsupported": _("Sent something that the assistant cannot open"),
    "sticker": _("A sticker needs no answer"),
    "auto_reply": _("Sent what looks like an automatic reply"),
    "interrupted": _("The answer was ready after someone had taken the conversation"),
    "timeout": _("The outside agent took too long"),
    "network_error": _("The outside agent could not be reached"),
    "http_error": _("The outside agent answered with an error"),
    "invalid_response": _("The outside agent's answer could not be understood"),
    "send_failed": _("The reply could not be sent"),
    "llm_error": _("The AI model did not answer"),
    **dict.fromkeys(MODEL_DOWN_REASONS, _("The AI model was down, so basic mode answered")),
    "agenda_error": _("The outside agenda did not answer"),
    "outreach": _("It gave a score, or answered a question to a list"),
    "confirmed": _("It confirmed a visit, and needed no answer"),
    "reaction": _("A reaction needs no answer"),
    "internal": _("Something went wrong in Balcão"),
}
ACTIONS = {
    "mark_read": _("Marked the conversation as read"),
    "react": _("Reacted to the message"),
    "pause": _("Paused itself"),
    "handoff": _("Handed to a person"),
}


def _said(message: Message | None) -> str:
    return (message.text or message.get_kind_display()) if message else "-"


@admin.register(AgentCall)
class CallAdmin(PhoneSearchAdmin, ListOnlyAdmin):
    phone_field = "chat__contact__phone"
    list_display = ["created_at", "conversation", "outcome", "why", "duration_ms"]
    list_filter = [tabs_of("status", Status)]
    search_fields = ["chat__contact__folded_name"]
    search_help_text = _("Name or phone")
    ordering = ["-pk"]
    fields = ["created_at", "conversation", "asked", "outcome", "why", "answer", "did", "http_status", "duration_ms"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[AgentCall]:
        return super().get_queryset(request).select_related("chat__contact", "instance")

    @admin.display(description=_("conversation"))
    def conversation(self, call: AgentCall) -> str:
        return lines(link(admin_url(Chat, "change", call.chat_id), call.chat), call.instance)

    @admin.display(description=_("outcome"))
    def outcome(self, call: AgentCall) -> str:
        return tag(call.get_status_display(), TONES.get(call.status, "plain"))

    @admin.display(description=_("reason"))
    def why(self, call: AgentCall) -> object:
        if not call.reason:
            return "-" if call.replied else _("It chose to send nothing")
        return lines(REASONS.get(call.reason, call.reason), call.detail)

    @admin.display(description=_("message"))
    def asked(self, call: AgentCall) -> str:
        return _said(call.message)

    @admin.display(description=_("answer"))
    def answer(self, call: AgentCall) -> str:
        return _said(call.reply)

    @admin.display(description=_("what else it did"))
    def did(self, call: AgentCall) -> str:
        return "; ".join(str(ACTIONS.get(action, action)) for action in call.actions) or "-"
