"""What the inbox's two buttons post to. The answer is plain text, which the page puts in the reply box."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from agents.drafts.writing import suggest_reply, summarise
from channels_app.admin.message_box import refused
from channels_app.models import Chat
from common.errors import Refusal
from tenants.accounts.acting import row_opened
from tenants.accounts.roles import within_role
from tenants.admin.pages import AdminRequest


def may_draft(request: AdminRequest) -> bool:
    return request.user.has_perm("channels_app.change_chat")


@require_POST
def draft(request: AdminRequest, pk: int) -> HttpResponse:
    chat = get_object_or_404(within_role(request.user, Chat.objects.select_related("contact", "instance")), pk=pk)
    row_opened.send(Chat, instance=chat)
    write = suggest_reply if request.POST.get("mode") == "reply" else summarise
    try:
        return HttpResponse(write(chat, by=request.user), content_type="text/plain; charset=utf-8")
    except Refusal as refusal:
        return refused(refusal)
