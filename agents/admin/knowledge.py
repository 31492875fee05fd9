"""The pages for documents, common questions, and the questions that found no answer."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet, Sum
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from agents.admin.long_text import LongTextField
from agents.knowledge import files, unanswered
from agents.knowledge.faq_sheets import import_faqs
from agents.knowledge.models import Document, UnansweredQuestion
from agents.knowledge.records import MAX_CHARACTERS, import_documents, remove_document, save_document
from agents.knowledge.search import ROOM, best_passages, likely_answers
from agents.voice.models import PhoneCall
from channels_app.conversations.questions import suggested_faq
from channels_app.models import Chat
from common.errors import Refusal
from common.text import whole_number
from scheduling.imports.reading.sheets import check_size
from tenants.admin.base import ListOnlyAdmin, ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.clinics.records import remove_faq_entry, save_faq_entry
from tenants.models import FaqEntry

MOST_FILES = 20
FOR_ANY_PATIENT = _(
    "The assistant may tell any patient anything in a document. Leave out what is only for staff, such as passwords, "
    "private phones and fees paid to professionals, and anything about a patient."
)


def _import_page(
    pages: ServiceAdmin, request: AdminRequest, take: Callable[[list[UploadedFile]], str], **context: Any
) -> HttpResponse:
    """`take` says what it did. Sending the same files twice changes nothing."""
    if not (pages.may(request, "add") and pages.may(request, "change")):
        raise PermissionDenied
    back = admin_url(pages.model, "changelist")
    if request.method == "POST":
        try:
            if not 0 < len(sent := request.FILES.getlist("files")) <= MOST_FILES:
                raise Refusal(_("Choose from 1 to %(count)s files.") % {"count": MOST_FILES})
            messages.success(request, take(sent))
            return redirect(back)
        except Refusal as refusal:
            context["problem"] = refusal
    return render_page(request, "admin/agents/knowledge_import.html", opts=pages.opts, back=back, **context)


class DocumentForm(forms.ModelForm):
    text = LongTextField(
        label=_("Text"),
        rows=18,
        help_text=_("One rule to a line or paragraph is found best. A line that starts with “# ” is a heading."),
    )


@admin.register(Document)
class DocumentAdmin(ServiceAdmin):
    form = DocumentForm
    list_display = ["title", "passages", "characters", "updated_at"]
    list_before_template = "admin/agents/documents_heading.html"
    fieldsets = [(None, {"fields": ["title", "text"], "description": FOR_ANY_PATIENT})]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Document]:
        return super().get_queryset(request).defer("text")

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        used = Document.objects.aggregate(characters=Sum("characters", default=0))["characters"]
        return super().changelist_view(request, {"warning": FOR_ANY_PATIENT, "used": used, "limit": MAX_CHARACTERS})

    def save(self, request: AdminRequest, document: Document, form: forms.ModelForm) -> None:
        save_document(document)

    @button(_("Remove"), "delete", verb="delete", warning=_("The assistant will no longer know what it says."))
    def remove(self, request: AdminRequest, document: Document) -> None:
        remove_document(document)

    def extra_pages(self) -> list[URLPattern]:
        return [self.page_path("import/", "import", self._import), self.page_path("try/", "try", self._try)]

    def _import(self, request: AdminRequest) -> HttpResponse:
        def take(sent: list[UploadedFile]) -> str:
            texts = list(map(files.titled_text, sent))
            if len(dict(texts)) < len(texts):
                raise Refusal(_("Two of these files have the same name. Rename one."))
            import_documents(texts)
            return _("Documents imported: %(count)s.") % {"count": len(texts)}

        rules = _(
            "PDF, docx or plain text, up to %(size)s MB each. Only the text is kept. A file replaces the document "
            "that has its name as a title."
        ) % {"size": files.MAX_MEGABYTES}
        page = {"title": _("Import documents"), "accept": ".pdf,.docx,.txt,.md", "is_for_several": True}
        return _import_page(self, request, take, rules=rules, warning=FOR_ANY_PATIENT, **page)

    def _try(self, request: AdminRequest) -> HttpResponse:
        question = request.GET.get("question", "")
        likely, is_clear = likely_answers(question)
        found = {"passages": best_passages(question, ROOM), "likely": likely, "is_clear": is_clear}
        return render_page(request, "admin/agents/passages_found.html", **found)


@admin.register(FaqEntry)
class FaqAdmin(ServiceAdmin):
    list_display = ["question", "answer"]
    list_before_template = "admin/agents/faqs_heading.html"
    search_fields = ["question", "answer"]
    fields = ["question", "answer"]

    def get_changeform_initial_data(self, request: AdminRequest) -> dict[str, Any]:
        asked = self._being_answered(request)
        return {"question": suggested_faq(asked.chat, asked.text)} if asked else {}

    def get_fieldsets(self, request: AdminRequest, obj: Any = None) -> list[Any]:
        asked = self._being_answered(request)
        advice = _("Any patient may see what you save, so leave out personal details. This was asked:")
        description = format_html('{}<q class="b-quote">{}</q>', advice, asked.text) if asked else ""
        return [(None, {"fields": self.fields, "description": description})]

    def _being_answered(self, request: AdminRequest) -> UnansweredQuestion | None:
        pk = whole_number(request.GET.get("unanswered", ""))
        return UnansweredQuestion.objects.filter(pk=pk).first() if pk else None

    def save(self, request: AdminRequest, entry: FaqEntry, form: forms.ModelForm) -> HttpResponse | None:
        save_faq_entry(entry)
        if asked := self._being_answered(request):
            unanswered.dismiss(asked)
            return redirect(admin_url(UnansweredQuestion, "changelist"))
        return None

    @button(_("Remove"), "delete", verb="delete", warning=_("The assistant will no longer know this answer."))
    def remove(self, request: AdminRequest, entry: FaqEntry) -> None:
        remove_faq_entry(entry)

    def extra_pages(self) -> list[URLPattern]:
        return [self.page_path("import/", "import", self._import)]

    def _import(self, request: AdminRequest) -> HttpResponse:
        def take(sent: list[UploadedFile]) -> str:
            check_size(sent[0].size or 0)
            added, changed = import_faqs(sent[0].read())
            return _("Questions added: %(added)s. Answers replaced: %(changed)s.") % {
                "added": added,
                "changed": changed,
            }

        rules = _(
            "An .xlsx or CSV file with the headings “Question” and “Answer”. A question that is already here gets "
            "the file's answer."
        )
        return _import_page(self, request, take, title=_("Import common questions"), accept=".csv,.xlsx", rules=rules)


@admin.register(UnansweredQuestion)
class UnansweredQuestionAdmin(ListOnlyAdmin):
    list_display = ["text", "created_at", "asked_in", "what_to_do"]
    list_display_links = None
    list_before_template = "admin/agents/unanswered_heading.html"
    search_fields = ["text"]
    fields = ["text", "created_at", "asked_in"]

    @admin.display(description=_("conversation"))
    def asked_in(self, question: UnansweredQuestion) -> str:
        if question.call_id:
            return link(admin_url(PhoneCall, "change", question.call_id), _("Open the call"))
        return link(admin_url(Chat, "change", question.chat_id), _("Open the conversation"))

    @admin.display(description="")
    def what_to_do(self, question: UnansweredQuestion) -> str:
        url, others = f"{admin_url(FaqEntry, 'add')}?unanswered={question.pk}", self.row_buttons(question, "dismiss")
        answer = format_html('<a class="b-button" href="{}">{}</a>', url, _("Write an answer"))
        return format_html('<span class="b-row b-actions">{}{}</span>', answer, others)

    @button(_("Dismiss it"), "close", verb="delete")
    def dismiss(self, request: AdminRequest, question: UnansweredQuestion) -> None:
        unanswered.dismiss(question)
