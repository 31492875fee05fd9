"""The page on which staff answer a question that the assistant left them."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from unfold import widgets

from channels_app.conversations import questions
from channels_app.conversations.handoff import last_words
from channels_app.conversations.silence import why_silent
from channels_app.models import Chat
from common.phones import display_phone
from common.text import whole_number
from tenants.accounts.forms import showing_refusals
from tenants.admin.base import ServiceAdmin
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.attention import items_about
from tenants.models import AttentionItem, AttentionKind

LONGEST_FAQ_ANSWER = 2000


class AnswerForm(forms.Form):
    text = forms.CharField(
        label=_("Your answer"),
        max_length=questions.LONGEST_ANSWER,
        widget=widgets.UnfoldAdminTextareaWidget({"rows": 4, "autofocus": True}),
    )

    def faq(self) -> tuple[str, str] | None:
        return None


class AnswerAndFaqForm(AnswerForm):
    saves_faq = forms.BooleanField(
        label=_("Save as a common question"), required=False, widget=widgets.UnfoldBooleanWidget
    )
    faq_question = forms.CharField(
        label=_("The question, as anyone might ask it"),
        max_length=200,
        required=False,
        help_text=_("Any patient may see it, so leave out personal details. If it exists, its answer is replaced."),
        widget=widgets.UnfoldAdminTextInputWidget,
    )
    faq_answer = forms.CharField(
        label=_("The answer for everyone"),
        max_length=LONGEST_FAQ_ANSWER,
        required=False,
        help_text=_("Empty means your answer above."),
        widget=widgets.UnfoldAdminTextareaWidget({"rows": 2}),
    )

    def clean(self) -> None:
        if not self.errors and (faq := self.faq()):
            if not faq[0]:
                self.add_error("faq_question", _("Write the question to save."))
            if len(faq[1]) > LONGEST_FAQ_ANSWER:
                self.add_error("faq_answer", _("Your answer is too long to save. Write a shorter one here."))

    def faq(self) -> tuple[str, str] | None:
        typed = self.cleaned_data
        return (typed["faq_question"], typed["faq_answer"] or typed["text"]) if typed["saves_faq"] else None


def question_page(chats: ServiceAdmin, request: AdminRequest, chat: Chat) -> HttpResponse:
    if not chats.may(request, "change"):
        raise PermissionDenied
    asked = items_about(Chat).filter(subject_id=chat.pk, kind=AttentionKind.QUESTION)
    form_class = AnswerAndFaqForm if request.user.has_perm("tenants.change_faqentry") else AnswerForm
    came_from_the_list = "from" not in request.GET and request.user.has_perm("tenants.view_attentionitem")
    back = admin_url(AttentionItem, "changelist") if came_from_the_list else chats.landing_url(chat.pk)
    form = form_class(request.POST if request.method == "POST" else None)
    if form.is_valid():
        answered = get_object_or_404(asked, pk=whole_number(request.POST.get("item", "")))
        with showing_refusals(form):
            text, seen = form.cleaned_data["text"], request.POST.get("seen", "")
            questions.answer_question(answered, text, seen=seen, by=request.user, faq=form.faq())
            messages.success(request, _("Your answer is on its way."))
            return redirect(back)
    item = asked.filter(resolved_at=None).first()
    if item:
        form.initial = {"faq_question": questions.suggested_faq(chat, item.detail)}
    return render_page(request, "admin/channels/question.html", form=form, item=item, back=back, **_about(chat))


def _about(chat: Chat) -> dict[str, Any]:
    return {
        "title": _("Answer a question"),
        "chat": chat,
        "phone": display_phone(chat.contact.phone),
        "last_words": last_words(chat),
        "obstacle": questions.why_unreachable(chat),
        "is_on": why_silent(chat) is None,
    }
