from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from tenants.api.fields import StrictModel
from tenants.api.views import ClinicViewSet
from tenants.attention import resolve
from tenants.models import AttentionItem, AttentionKind


class AttentionItemSerializer(StrictModel):
    class Meta:
        model = AttentionItem
        fields = ["id", "kind", "about", "detail", "urgent", "created_at", "resolved_at"]


class AttentionFilters(serializers.Serializer):
    open = serializers.BooleanField(source="resolved_at__isnull", default=True)
    kind = serializers.ChoiceField(AttentionKind.values, required=False)


class AttentionViewSet(mixins.ListModelMixin, ClinicViewSet):
    """What needs a person, oldest first."""

    serializer_class = AttentionItemSerializer
    filters = AttentionFilters

    def get_queryset(self) -> QuerySet[AttentionItem]:
        return AttentionItem.objects.all()

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def resolve(self, request: Request, pk: str) -> Response:
        resolve(self.get_queryset().filter(pk=self.get_object().pk))
        return Response(AttentionItemSerializer(self.get_object()).data)
