"""A page on which the user writes to an assistant: Try it, and the staff assistant's."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from channels_app.admin.message_box import receive_once, refused
from channels_app.admin.transcript import read_transcript
from channels_app.media.uploads import Upload
from channels_app.models import Chat, Status
from channels_app.outbound.outbox import PROGRESS
from common.errors import Refusal
from tenants.admin.pages import AdminRequest, render_page
from tenants.models import User

Context = Callable[[AdminRequest], dict[str, Any]]


@dataclass(frozen=True)
class OwnChat:
    # The template extends admin/agents/own_chat.html.
    template: str
    live_template: str
    write: Callable[[User, str, Upload | None], object]
    # `state` is the context read again at each refresh; `frame` is what only the whole page needs.
    state: Context
    frame: Context

    def page(self, request: AdminRequest) -> HttpResponse:
        if request.method != "POST":
            return render_page(request, self.template, **self.frame(request), **self.state(request))
        try:
            receive_once(request, lambda text, upload, mode: self.write(request.user, text, upload))
        except Refusal as refusal:
            return refused(refusal)
        return self.live(request) if "HX-Request" in request.headers else redirect(request.path)

    def live(self, request: AdminRequest) -> HttpResponse:
        return TemplateResponse(request, self.live_template, self.state(request))


def as_on_a_phone(chat: Chat, **only: Any) -> dict[str, Any]:
    """The transcript as a phone would show it.

    Queued replies are hidden, since an answer counts only for a question that was already sent.
    """
    is_typing = chat.due_at is not None or chat.messages.filter(due_at__isnull=False).exists()
    shown = chat.messages.filter(status__in=[Status.RECEIVED, *PROGRESS], **only)
    return {"transcript": read_transcript(chat, shown), "is_typing": is_typing}
