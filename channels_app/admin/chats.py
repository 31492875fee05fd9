"""The inbox: the list of chats, beside the one that staff are reading and answering."""

import hashlib
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet, prefetch_related_objects
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from channels_app.admin.chat_list import ChatList, labels_to_choose
from channels_app.admin.message_box import problem_of, receive_once, refused
from channels_app.admin.people import with_patients
from channels_app.admin.question import question_page
from channels_app.admin.snooze_form import PRESETS, SnoozeForm
from channels_app.admin.transcript import page_end_around, read_transcript, with_notes
from channels_app.contacts.access import awaits_approval
from channels_app.conversations import chats, inbox, quiet_handoffs, silence, snoozing
from channels_app.media.responses import media_response, preview_response
from channels_app.media.storage import MediaTooLarge, MediaUnavailable
from channels_app.models import AgentHook, Chat, Media, SilenceReason
from common.errors import Refusal
from common.phones import display_phone
from common.text import whole_number
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import button, wants_on
from tenants.admin.pages import AdminRequest, render_page
from tenants.attention import open_items
from tenants.models import Label, Membership, Role, User

# A poll is answered in full at least this often, for changes that no stamp shows.
REFRESH_SECONDS = 5
STATUSES_WATCHED = 10
# Reasons for silence that a chat's own on/off switch cannot override.
BEYOND_THE_SWITCH = {SilenceReason.IGNORED, SilenceReason.GROUP, SilenceReason.SUSPENDED, SilenceReason.REJECTED}
SET_ON_THE_INSTANCE = {SilenceReason.IGNORED, SilenceReason.GROUP, SilenceReason.NO_RESPONDER}


def _unless_unchanged(request: AdminRequest, facts: object, render: Callable[[], HttpResponse]) -> HttpResponse:
    """Answer the page's poll with 204 while `facts` are unchanged, and with `render()` otherwise."""
    stamp = hashlib.sha256(repr([facts, int(time.time()) // REFRESH_SECONDS]).encode()).hexdigest()[:16]
    response = HttpResponse(status=204) if request.headers.get("X-Stamp") == stamp else render()
    response["X-Stamp"] = stamp
    return response


@admin.register(Chat)
class ChatAdmin(ListOnlyAdmin):
    def get_queryset(self, request: AdminRequest) -> QuerySet[Chat]:
        return super().get_queryset(request).select_related("contact", "instance__hook", "assignee")

    def extra_pages(self) -> list[URLPattern]:
        return [
            self.page_path("list/", "list", self._list),
            self.row_path("live", self._poll),
            self.row_path("reply", require_POST(self._reply)),
            self.row_path("question", partial(question_page, self)),
            self.page_path("<int:pk>/files/<int:file>/", "file", self._file),
        ]

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._page(request)

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        chat = self.row_or_404(request, object_id)
        before = whole_number(request.GET.get("before", ""))
        if "before" in request.GET and not before:
            raise Http404
        if found := chat.messages.filter(pk=whole_number(request.GET.get("at", "")), is_private=False).first():
            before = page_end_around(chat, found)
        state = {**self._state(request, chat, before), "found": found, "snooze_presets": PRESETS}
        return self._page(request, **state, open_id=chat.pk, quick_replies=inbox.quick_replies_for(chat.contact))

    def _page(self, request: AdminRequest, **conversation: Any) -> HttpResponse:
        listing = ChatList(request.user, request.GET)
        frame = {"title": _("Inbox"), "is_fullwidth": "1", "listing": listing}
        return render_page(request, "admin/channels/inbox.html", **frame, **listing.context(), **conversation)

    def _list(self, request: AdminRequest) -> HttpResponse:
        listing = ChatList(request.user, request.GET)

        def render() -> HttpResponse:
            context = {"listing": listing, "open_id": whole_number(request.GET.get("open", "")), **listing.context()}
            return TemplateResponse(request, "admin/channels/chat_list.html", context)

        return _unless_unchanged(request, [listing.query, listing.newest()], render)

    # One conversation

    def _state(self, request: AdminRequest, chat: Chat, before: int = 0) -> dict[str, Any]:
        prefetch_related_objects([chat.contact], with_patients(request.user))
        shown = chat.messages.filter(pk__lt=before) if before else chat.messages.all()
        transcript = read_transcript(chat, shown.filter(is_private=False))
        why = silence.why_silent(chat)
        reason = why.reason if why else None
        is_pending = awaits_approval(chat)
        is_switchable = AgentHook.of(chat.instance).has_responder and not is_pending and reason not in BEYOND_THE_SWITCH
        items = list(open_items(chat))
        may_act = self.may(request, "change") and not before
        labels = list(chat.labels.all())
        return {
            "chat": chat,
            "labels": labels,
            "may_label": may_act and request.user.has_perm("tenants.view_label"),
            "other_labels": [label for label in labels_to_choose(request.user) if label not in labels],
            "is_urgent": any(item.urgent for item in items),
            "phone": display_phone(chat.contact.phone),
            "before": before,
            "transcript": transcript,
            "rows": with_notes(chat, transcript, before),
            "items": items,
            "is_in_danger": any(item.is_about_danger for item in items),
            "gives_back": inbox.resolving_gives_back(chat, why),
            "colleagues": self._colleagues(request, chat),
            "silence": why,
            "ends_after_hours": why and quiet_handoffs.hours_to_end(chat, why),
            "is_on": why is None,
            "is_pending": is_pending,
            "is_switchable": is_switchable,
            "is_set_on_the_number": reason in SET_ON_THE_INSTANCE,
            "may_act": may_act,
            "may_answer": may_act and chat.instance.traits.sends_messages,
        }

    def _colleagues(self, request: AdminRequest, chat: Chat) -> list[User]:
        """Whom the chat can be given to, starting with the reader."""
        members = Membership.objects.filter(user__is_active=True).exclude(role=Role.READ_ONLY).select_related("user")
        others = sorted((member.user for member in members), key=str)
        return list(dict.fromkeys(filter(None, [request.user, *others, chat.assignee])))

    def _poll(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        statuses = list(chat.messages.order_by("-pk").values_list("status", "updated_at")[:STATUSES_WATCHED])
        facts = [chat.message_count, chat.unread_count, chat.assignee_id, chat.snoozed_until, chat.notes.count()]
        return _unless_unchanged(request, [facts, statuses], lambda: self._live(request, chat))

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

    def _reply(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        if not self.may(request, "change"):
            raise PermissionDenied
        try:
            receive_once(request, partial(inbox.write_in_chat, chat, by=request.user))
        except Refusal as refusal:
            return refused(refusal)
        return self._live(request, chat)

    @button(_("Assign"), "person")
    def assign(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        choices = {"": None, **{str(user.pk): user for user in self._colleagues(request, chat)}}
        try:
            if request.POST.get("assignee") not in choices:
                raise Refusal(_("Choose someone who works at this clinic."))
            inbox.assign(chat, choices[request.POST["assignee"]], by=request.user)
        except Refusal as refusal:
            return refused(refusal)
        return self._live(request, chat)

    @button(_("Resolve"), "check")
    def resolve(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        try:
            inbox.resolve_chat(chat, seen=whole_number(request.POST.get("seen", "")), by=request.user)
        except Refusal as refusal:
            return refused(refusal)
        return self._live(request, chat)

    @button(_("Snooze"), "snooze")
    def snooze(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        form = SnoozeForm(request.POST)
        try:
            if not form.is_valid():
                raise Refusal(problem_of(form))
            snoozing.snooze(chat, form.cleaned_data["until"], seen=whole_number(request.POST.get("seen", "")))
        except Refusal as refusal:
            return refused(refusal)
        return self._live(request, chat)

    @button(_("End the snooze"), "alarm_off")
    def end_snooze(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        snoozing.snooze(chat, None)
        return self._live(request, chat)

    @button(_("Add a label"), "label")
    def set_label(self, request: AdminRequest, chat: Chat) -> HttpResponse:
        if not request.user.has_perm("tenants.view_label"):
            raise PermissionDenied
        label = Label.objects.filter(pk=whole_number(request.POST.get("label", ""))).first()
        if label is None:
            return refused(Refusal(_("This label no longer exists.")))
        inbox.change_labels(chat, **{"add" if wants_on(request) else "remove": [label]})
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
