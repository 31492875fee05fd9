"""Try it: the user plays a patient."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from agents.admin.assistant import who_answers
from agents.admin.own_chat import OwnChat, as_on_a_phone
from agents.models import AgentCall
from channels_app.conversations import try_it
from channels_app.conversations.silence import why_silent
from channels_app.models import Chat
from scheduling.availability.rules import bookable_services
from scheduling.booking.queries import upcoming_appointments
from scheduling.booking.trial_bookings import clear_trial_bookings
from tenants.admin.pages import AdminRequest
from tenants.models import FaqEntry
from tenants.scope import current_clinic


def may_try(request: AdminRequest) -> bool:
    """Try it needs clinic-wide permissions, because a test patient may book in any agenda."""
    return request.user.has_perms(["channels_app.change_chat", "scheduling.add_patient"])


@require_POST
def start_over(request: AdminRequest) -> HttpResponse:
    try_it.start_over(request.user)
    return redirect("admin:try_it")


@require_POST
def clear(request: AdminRequest) -> HttpResponse:
    messages.success(request, _("Test visits removed: %(count)s.") % {"count": clear_trial_bookings()})
    try_it.clear_trial_chats()
    return start_over(request)


def _state(request: AdminRequest) -> dict[str, Any]:
    chat = try_it.chat_of(request.user)
    if chat is None:
        return who_answers()
    return {
        **who_answers(),
        **as_on_a_phone(chat),
        "chat": chat,
        "silence": why_silent(chat),
        "failure": _why_the_last_turn_failed(chat),
        "visits": upcoming_appointments(chat.contact),
    }


def _why_the_last_turn_failed(chat: Chat) -> str:
    last = AgentCall.objects.filter(chat=chat).exclude(status=AgentCall.Status.PAUSED).order_by("-created_at", "-pk")
    call = last.only("status", "detail").first()
    return call.detail if call and call.status == AgentCall.Status.FAILED else ""


def _frame(request: AdminRequest) -> dict[str, Any]:
    return {"title": _("Try it"), "placeholder": _("Write a message"), "suggestions": _suggestions()}


def _suggestions() -> list[str]:
    """Things to type, about this clinic, in a language that it answers in."""
    clinic, service = current_clinic(), bookable_services().first()
    is_offered = translation.get_language() in clinic.offered_languages
    with translation.override(translation.get_language() if is_offered else clinic.language):
        about_a_service = [_("I'd like to book %(service)s on Thursday afternoon"), _("How much is %(service)s?")]
        return [
            *(text % {"service": service.name.lower()} for text in about_a_service if service),
            _("Can I move my visit to next week?"),
            _("I need to cancel"),
            *FaqEntry.objects.values_list("question", flat=True)[:1],
        ]


CHAT = OwnChat("admin/agents/try_it.html", "admin/agents/try_it_live.html", try_it.write, _state, _frame)
