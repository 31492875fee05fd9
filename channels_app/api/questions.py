from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.conversations.questions import LONGEST_ANSWER, answer_question
from tenants.api.attention import AttentionItemSerializer, AttentionViewSet
from tenants.api.fields import Strict


class QuestionAnswerBody(Strict):
    text = serializers.CharField(max_length=LONGEST_ANSWER)
    detail = serializers.CharField(
        required=False, help_text="The item's detail as it was read. If the patient has asked more since, it is a 409."
    )


class AnswerableAttentionViewSet(AttentionViewSet):
    """What needs a person, oldest first."""

    @extend_schema(request=QuestionAnswerBody)
    @action(detail=True, methods=["post"])
    def answer(self, request: Request, pk: str) -> Response:
        """Send a person's answer to an item of kind `question`, and resolve it. The assistant is not silenced."""
        item, body = self.get_object(), self.read(QuestionAnswerBody)
        answer_question(item, body["text"], seen=body.get("detail", item.detail))
        return Response(AttentionItemSerializer(self.get_object()).data)
