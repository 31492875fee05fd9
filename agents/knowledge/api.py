"""Routes for documents, common questions, their search, and the questions that found no answer."""

from typing import IO, Any

from django.conf import settings
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.response import Response

from agents.knowledge.models import Document, UnansweredQuestion
from agents.knowledge.records import remove_document, save_document
from agents.knowledge.search import ROOM, best_passages
from agents.knowledge.unanswered import dismiss
from common.json_input import parse_json_object, read_body
from scheduling.api.base import RemovableViewSet
from tenants.api.fields import Strict, StrictModel, assign
from tenants.api.views import ClinicViewSet
from tenants.clinics.records import remove_faq_entry, save_faq_entry
from tenants.models import FaqEntry


class DocumentParser(BaseParser):
    """A document may be far longer than other bodies."""

    media_type = "application/json"

    def parse(self, stream: IO[Any], *args: Any, **kwargs: Any) -> dict[str, Any]:
        return parse_json_object(read_body(stream, settings.MESSAGE_BODY_MAX_SIZE))


class ListedDocumentSerializer(StrictModel):
    class Meta:
        model = Document
        fields = ["id", "title", "characters", "passages", "updated_at"]


class DocumentSerializer(StrictModel):
    class Meta:
        model = Document
        fields = [*ListedDocumentSerializer.Meta.fields, "text"]


class SearchSerializer(Strict):
    q = serializers.CharField(max_length=1000, help_text="A patient's words")


class PassageSerializer(Strict):
    document = serializers.IntegerField(allow_null=True, help_text="Null for a common question")
    title = serializers.CharField()
    heading = serializers.CharField()
    text = serializers.CharField()


class PassagesSerializer(Strict):
    passages = PassageSerializer(many=True)


class DocumentViewSet(RemovableViewSet):
    """What the assistant may tell any patient. A list leaves the texts out."""

    parser_classes = [DocumentParser]

    def get_serializer_class(self) -> type[StrictModel]:
        return ListedDocumentSerializer if self.action == "list" else DocumentSerializer

    def get_queryset(self) -> QuerySet[Document]:
        return Document.objects.defer("text") if self.action == "list" else Document.objects.all()

    def save(self, row: Document, values: dict[str, Any]) -> Document:
        return save_document(assign(row, values))

    def remove(self, row: Document) -> None:
        remove_document(row)

    @extend_schema(parameters=[SearchSerializer], responses=PassagesSerializer)
    @action(detail=False)
    def search(self, request: Request) -> Response:
        """The passages of documents and common questions that best match, the best first."""
        return Response(PassagesSerializer({"passages": best_passages(self.query(SearchSerializer)["q"], ROOM)}).data)


class FaqSerializer(StrictModel):
    class Meta:
        model = FaqEntry
        fields = ["id", "question", "answer"]


class FaqViewSet(RemovableViewSet):
    """Common questions, each with the answer that any patient gets."""

    serializer_class = FaqSerializer

    def get_queryset(self) -> QuerySet[FaqEntry]:
        return FaqEntry.objects.all()

    def save(self, row: FaqEntry, values: dict[str, Any]) -> FaqEntry:
        save_faq_entry(assign(row, values))
        return row

    def remove(self, row: FaqEntry) -> None:
        remove_faq_entry(row)


class UnansweredQuestionSerializer(StrictModel):
    class Meta:
        model = UnansweredQuestion
        fields = ["id", "text", "created_at"]


class UnansweredQuestionViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClinicViewSet):
    """What patients asked and the assistant could not answer. The text may be the patient's own words."""

    serializer_class = UnansweredQuestionSerializer

    def get_queryset(self) -> QuerySet[UnansweredQuestion]:
        return UnansweredQuestion.objects.all()

    def destroy(self, request: Request, pk: str) -> Response:
        dismiss(self.get_object())
        return Response(status=204)
