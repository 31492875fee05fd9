"""Try it: the user plays a patient."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from agents.admin.assistant import model_in_use
from channels_app import try_it
from channels_app.admin.transcript import MessageForm, read_transcript
from channels_app.models import Status
from channels_app.outbox import PROGRESS
from channels_app.silence import why_silent
from scheduling.trial_bookings import clear_trial_bookings
from scheduling.visits import upcoming_visits
from tenants.admin.pages import AdminRequest, render_page


def may_try(request: AdminRequest) -> bool:
    """A test patient may book in any agenda."""
    return request.user.has_perms(["channels_app.change_chat", "scheduling.add_patient"])


def page(request: AdminRequest) -> HttpResponse:
    if request.method != "POST":
        context = {"title": _("Try it"), "model_in_use": model_in_use(), **_state(request)}
        return render_page(request, "admin/agents/try_it.html", **context)
    form = MessageForm(request)
    if not form.is_valid():
        return HttpResponseBadRequest(form.problem, content_type="text/plain; charset=utf-8")
    try_it.write(request.user, form.cleaned_data["text"], form.cleaned_data["file"])
    return live(request) if "HX-Request" in request.headers else redirect("admin:try_it")


def live(request: AdminRequest) -> HttpResponse:
    return TemplateResponse(request, "admin/agents/try_it_live.html", _state(request))


@require_POST
def start_over(request: AdminRequest) -> HttpResponse:
    try_it.start_over(request.user)
    return redirect("admin:try_it")


@require_POST
def clear(request: AdminRequest) -> HttpResponse:
    messages.success(request, _("Test visits removed: %(count)s.") % {"count": clear_trial_bookings()})
    return start_over(request)


def _state(request: AdminRequest) -> dict[str, Any]:
    chat = try_it.chat_of(request.user)
    if chat is None:
        return {}
    is_typing = chat.due_at is not None or chat.messages.filter(due_at__isnull=False).exists()
    # As on a phone, a reply shows once it is sent: an answer counts only for a question sent before it.
    transcript = read_transcript(chat, chat.messages.filter(status__in=[Status.RECEIVED, *PROGRESS]))
    return {
        "chat": chat,
        "transcript": transcript,
        "is_typing": is_typing,
        "silence": why_silent(chat),
        "visits": upcoming_visits(chat.contact),
    }
