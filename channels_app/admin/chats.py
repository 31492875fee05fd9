"""The list of conversations, and the page on which staff read and answer one."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Left
from django.http import Http404, HttpResponse, HttpResponseBadRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils import formats, timezone
from django.utils.functional import Promise
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from channels_app import chats, silence
from channels_app.access import awaits_approval
from channels_app.admin.people import PhoneSearchAdmin, marked_if_test
from channels_app.admin.transcript import MessageForm, read_transcript
from channels_app.composing import send_file_as_staff
from channels_app.media import MediaTooLarge, MediaUnavailable, media_response, preview_response
from channels_app.models import Access, AgentHook, Chat, Kind, Media, Message, Origin, SilenceReason
from common.errors import Refusal
from common.phones import display_phone
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import button, wants_on
from tenants.admin.lists import Tabs, lines, tag
from tenants.admin.pages import AdminRequest, render_page

PREVIEW = 80
# No rule of one chat overrides these.
BEYOND_THE_SWITCH = {SilenceReason.IGNORED, SilenceReason.GROUP, SilenceReason.SUSPENDED, SilenceReason.REJECTED}
SET_ON_THE_NUMBER = {SilenceReason.IGNORED, SilenceReason.GROUP, SilenceReason.NO_RESPONDER}


class ByUnread(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {"all": (_("All conversations"), Q()), "unread": (_("With unread messages"), Q(unread_count__gt=0))}


@admin.register(Chat)
class ChatAdmin(PhoneSearchAdmin, ListOnlyAdmin):
    phone_field = "contact__phone"
    list_display = ["person", "phone", "preview", "last_message_at", "assistant"]
    list_filter = [ByUnread]
    search_fields = ["contact__name", "contact__patients__name"]
    search_help_text = _("Name or phone")
    ordering = ["-last_message_at"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Chat]:
        last = Message.objects.filter(chat=OuterRef("pk"), deleted_at=None, is_private=False)
        last = last.exclude(kind=Kind.REACTION).exclude(origin=Origin.HISTORY).order_by("-pk")
        return (
            super()
            .get_queryset(request)
            .select_related("contact", "instance__hook")
            .annotate(
                last_text=Subquery(last.values(start=Left("text", PREVIEW * 2))[:1]),
                last_kind=Subquery(last.values("kind")[:1]),
            )
        )

    def get_search_results(self, request: AdminRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        # A rule can be set before anyone has written, and that is no conversation yet.
        return super().get_search_results(request, queryset.filter(last_message_at__isnull=False), search_term)

    def get_changelist_instance(self, request: AdminRequest) -> Any:
        changelist = super().get_changelist_instance(request)
        listed = list(changelist.result_list)
        for chat, reason in zip(listed, silence.why_each_is_silent(listed), strict=True):
            chat.silence = reason
        return changelist

    @admin.display(description=_("contact"))
    def person(self, chat: Chat) -> str:
        name = marked_if_test(chat.contact, chat.contact)
        if not chat.unread_count:
            return name
        return format_html('{} <span class="b-count" title="{}">{}</span>', name, _("unread"), chat.unread_count)

    @admin.display(description=_("phone"))
    def phone(self, chat: Chat) -> str:
        return display_phone(chat.contact.phone)

    @admin.display(description=_("message"))
    def preview(self, chat: Any) -> str:
        text = (chat.last_text or "").replace("*", "") or dict(Kind.choices).get(chat.last_kind, "")
        return Truncator(str(text)).chars(PREVIEW)

    @admin.display(description=_("Assistant"))
    def assistant(self, chat: Any) -> str:
        if chat.silence:
            why = chat.silence.get_reason_display()
            if until := chat.silence.until:
                why = lines(why, _("Until %(time)s") % {"time": formats.localize(timezone.localtime(until))})
            return lines(tag(_("Silent"), "warn"), why)
        if awaits_approval(chat):
            return tag(Access.PENDING.label, "warn")
        return tag(_("On"), "good")

    # One conversation

    def extra_pages(self) -> list[URLPattern]:
        return [self.row_path("live", self._live), self.page_path("<int:pk>/files/<int:file>/", "file", self._file)]

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        chat = self.row_or_404(request, object_id)
        try:
            before = int(request.GET.get("before", 0))
        except ValueError as error:
            raise Http404 from error
        context = {"title": str(chat), "opts": self.opts, "original": chat, "phone": self.phone(chat)}
        return render_page(request, "admin/channels/chat.html", **context, **self._state(request, chat, before))

    def _state(self, request: AdminRequest, chat: Chat, before: int = 0) -> dict[str, Any]:
        shown = chat.messages.filter(pk__lt=before) if before else chat.messages.all()
        why = silence.why_silent(chat)
        reason = why.reason if why else None
        is_pending = awaits_approval(chat)
        is_switchable = AgentHook.of(chat.instance).has_responder and not is_pending and reason not in BEYOND_THE_SWITCH
        return {
            "chat": chat,
            "before": before,
            "transcript": read_transcript(chat, shown.filter(is_private=False)),
            "silence": why,
            "is_on": why is None,
            "is_pending": is_pending,
            "is_switchable": is_switchable,
            "is_set_on_the_number": reason in SET_ON_THE_NUMBER,
            "may_answer": self.may(request, "change") and not before and not chat.instance.is_phone_line,
        }

    def _live(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        """The part of the page that changes. The reply box is outside it, so a draft is never touched."""
        if request.method == "POST" and "HX-Request" not in request.headers:
            return redirect(self.landing_url(chat.pk))
        return TemplateResponse(request, "admin/channels/chat_live.html", self._state(request, chat))

    def _file(self, request: AdminRequest, pk: int, file: int) -> HttpResponseBase:
        chat = self.row_or_404(request, pk)
        files = Media.objects.filter(message__is_private=False).select_related("message__instance")
        media = get_object_or_404(files, pk=file, message__chat=chat)
        try:
            if "preview" in request.GET:
                return preview_response(media)
            return media_response(media, request.headers.get("Range", ""))
        except MediaTooLarge:
            messages.error(request, _("This file is too large to download here. Open it on the clinic's phone."))
        except MediaUnavailable:
            messages.error(request, _("This file is no longer available. It may still be on the clinic's phone."))
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect(self.landing_url(pk))

    @button(_("Send"), "send")
    def reply(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        form = MessageForm(request)
        try:
            if not form.is_valid():
                raise Refusal(form.problem)
            if upload := form.cleaned_data["file"]:
                send_file_as_staff(chat, upload, form.cleaned_data["text"], by=request.user)
            else:
                silence.reply_as_staff(chat, form.cleaned_data["text"], by=request.user)
        except Refusal as refusal:  # shown above the reply box, which gets its text back
            return HttpResponseBadRequest(str(refusal), content_type="text/plain; charset=utf-8")
        return self._live(request, chat)

    @button(_("Assistant"), "support_agent")
    def set_assistant(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        if wants_on(request):
            needs_own_rule = chat.assistant_forced_on or not AgentHook.of(chat.instance).enabled
            silence.set_rule(chat, needs_own_rule or None)
        else:
            silence.set_rule(chat, False)
        return self._live(request, chat)

    @button(_("Mark as read"), "done_all")
    def mark_read(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        chats.mark_read(chat)
        return HttpResponse(status=204)
