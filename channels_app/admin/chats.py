"""The list of conversations, and the page on which staff read and answer one."""

from typing import Any

from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Left
from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from channels_app import silence
from channels_app.admin.people import PhoneSearchAdmin, marked_if_test
from channels_app.admin.transcript import MessageForm, read_transcript
from channels_app.models import AgentHook, Chat, Kind, Message, SilenceReason
from common.phones import display_phone
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest, render_page

PREVIEW = 80


@admin.register(Chat)
class ChatAdmin(PhoneSearchAdmin, ListOnlyAdmin):
    phone_field = "contact__phone"
    list_display = ["person", "phone", "preview", "last_message_at", "assistant"]
    search_fields = ["contact__name", "contact__patients__name"]
    search_help_text = _("Name or phone")
    ordering = ["-last_message_at"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Chat]:
        last = Message.objects.filter(chat=OuterRef("pk")).exclude(kind=Kind.REACTION).order_by("-pk")
        chats = super().get_queryset(request).select_related("contact", "instance__hook")
        return chats.annotate(
            last_text=Subquery(last.filter(deleted_at=None).values(start=Left("text", PREVIEW * 2))[:1]),
            is_silenced=Exists(silence.running_silences().filter(chat=OuterRef("pk"))),
        )

    @admin.display(description=_("contact"))
    def person(self, chat: Chat) -> str:
        return marked_if_test(chat.contact, chat.contact)

    @admin.display(description=_("phone"))
    def phone(self, chat: Chat) -> str:
        return display_phone(chat.contact.phone)

    @admin.display(description=_("message"))
    def preview(self, chat: Any) -> str:
        return Truncator((chat.last_text or "").replace("*", "")).chars(PREVIEW)

    @admin.display(description=_("Assistant"))
    def assistant(self, chat: Any) -> str:
        is_silent = chat.is_silenced or not AgentHook.of(chat.instance).enabled
        return tag(_("Silent"), "warn") if is_silent else tag(_("On"), "good")

    # One conversation

    def row_pages(self) -> list[URLPattern]:
        return [self.row_path("live", self._live)]

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        chat = self.row_or_404(request, object_id)
        try:
            before = int(request.GET.get("before", 0))
        except ValueError as error:
            raise Http404 from error
        context = {"title": str(chat), "opts": self.opts, "original": chat, "phone": self.phone(chat)}
        return render_page(request, "admin/channels/chat.html", **context, **self._state(request, chat, before))

    def _state(self, request: AdminRequest, chat: Chat, before: int = 0) -> dict[str, Any]:
        messages = chat.messages.filter(pk__lt=before) if before else chat.messages.all()
        return {
            "chat": chat,
            "before": before,
            "transcript": read_transcript(chat, messages),
            "silence": silence.why_silent(chat),
            "may_answer": self.may(request, "change"),
        }

    def _live(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        """The part of the page that changes. The reply box is outside it, so a draft is never touched."""
        if request.method == "POST" and "HX-Request" not in request.headers:
            return redirect(self.landing_url(chat.pk))
        return TemplateResponse(request, "admin/channels/chat_live.html", self._state(request, chat))

    @button(_("Send"), "send")
    def reply(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        form = MessageForm(request.POST)
        if not form.is_valid():
            return HttpResponseBadRequest(form.problem, content_type="text/plain; charset=utf-8")
        silence.reply_as_staff(chat, form.cleaned_data["text"], by=request.user)
        return self._live(request, chat)

    @button(_("Turn the assistant off"), "pause")
    def turn_off(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        silence.interrupt(chat, SilenceReason.EXCLUDED)
        return self._live(request, chat)

    @button(_("Give back to the assistant"), "play_arrow")
    def resume(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        silence.resume(chat)
        return self._live(request, chat)
