"""Messages to a list, and the scores that patients give."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from channels_app.outbound.approved_templates import LONGEST_TEXT, LONGEST_VALUE, fill_in, templates_to_choose
from channels_app.outbound.routes import best_instance, texting_instances
from common.errors import Refusal
from scheduling.broadcasts.preview import preview_of
from scheduling.broadcasts.records import start_broadcast, stop_broadcast
from scheduling.broadcasts.results import results_of
from scheduling.models import Broadcast, Professional, Rating, Recipient
from tenants.api.fields import Id, MomentField, Strict, StrictModel
from tenants.api.idempotency import idempotent
from tenants.api.ids import PublicId, primary_key
from tenants.api.views import ClinicViewSet
from tenants.models import Label

SETTINGS = ["day", "professional", "months_away", "label", "asks", "per_day"]


class TemplateChoice(Strict):
    name = serializers.CharField(max_length=512)
    language = serializers.CharField(max_length=8, required=False)
    values = serializers.DictField(child=serializers.CharField(max_length=LONGEST_VALUE), required=False)


class NewBroadcast(StrictModel):
    instance = serializers.CharField(required=False, help_text="Such as inst_7. Left out: the clinic's usual number")
    professional = Id(Professional, required=False, allow_null=True)
    label = Id(Label, required=False, allow_null=True)  # type: ignore[assignment]
    text = serializers.CharField(max_length=LONGEST_TEXT, required=False, help_text="It may hold {name} and {clinic}")
    template = TemplateChoice(required=False, help_text="In place of `text`: one of the number's, for staff to choose")

    class Meta:
        model = Broadcast
        fields = ["instance", "text", "template", *SETTINGS]


class BroadcastSerializer(StrictModel):
    instance = PublicId("inst", source="instance_id")
    professional = Id(Professional, allow_null=True)
    label = Id(Label, allow_null=True)  # type: ignore[assignment]

    class Meta:
        model = Broadcast
        fields = ["id", "instance", "text", *SETTINGS, "state", "problem", "created_at"]


def _by_reason() -> serializers.DictField:
    return serializers.DictField(child=serializers.IntegerField(), help_text="How many patients, for each reason")


class BroadcastResults(serializers.Serializer):
    waiting = serializers.IntegerField()
    sent = serializers.IntegerField()
    delivered = serializers.IntegerField()
    answered = serializers.IntegerField()
    booked = serializers.IntegerField()
    not_sent = serializers.IntegerField()
    left_out = _by_reason()


class BroadcastWithResults(BroadcastSerializer):
    results = serializers.SerializerMethodField()

    class Meta(BroadcastSerializer.Meta):
        fields = [*BroadcastSerializer.Meta.fields, "results"]

    @extend_schema_field(BroadcastResults)
    def get_results(self, broadcast: Broadcast) -> Any:
        return BroadcastResults(results_of(broadcast)).data


class BroadcastPreview(serializers.Serializer):
    phones = serializers.IntegerField()
    left_out = _by_reason()
    text = serializers.CharField(help_text="As the first patient would read it")
    starts_at = serializers.DateTimeField(source="forecast.starts_at")
    minutes = serializers.IntegerField(source="forecast.minutes", help_text="Of sending, spread until `last_day`")
    last_day = serializers.DateField(source="forecast.last_day")


class RecipientSerializer(serializers.ModelSerializer):
    patient = serializers.IntegerField(source="patient_id")
    message_status = serializers.CharField(source="message.status", allow_null=True)

    class Meta:
        model = Recipient
        fields = ["id", "patient", "outcome", "queued_at", "message_status"]


class BroadcastViewSet(mixins.ListModelMixin, ClinicViewSet):
    """One message to the patients who meet all of `day`, `professional`, `months_away` and `label` that are given."""

    serializer_class = BroadcastSerializer

    def get_queryset(self) -> QuerySet[Broadcast]:
        return Broadcast.objects.all()

    @extend_schema(responses=BroadcastWithResults)
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(BroadcastWithResults(self.get_object()).data)

    @extend_schema(request=NewBroadcast, responses={201: BroadcastSerializer})
    @idempotent
    def create(self, request: Request) -> Response:
        return Response(BroadcastSerializer(start_broadcast(self._described(), by=None)).data, status=201)

    @extend_schema(request=NewBroadcast, responses=BroadcastPreview)
    @action(["post"], detail=False)
    def preview(self, request: Request) -> Response:
        """Who would get it, and how long it would take. Nothing is saved or sent."""
        return Response(BroadcastPreview(preview_of(self._described())).data)

    @extend_schema(request=None, responses=BroadcastWithResults)
    @action(["post"], detail=True)
    def stop(self, request: Request, pk: str) -> Response:
        stop_broadcast(broadcast := self.get_object())
        return Response(BroadcastWithResults(broadcast).data)

    @extend_schema(responses=RecipientSerializer(many=True))
    @action(["get"], detail=True)
    def recipients(self, request: Request, pk: str) -> Response:
        page = self.paginate_queryset(self.get_object().recipients.select_related("message"))
        return self.get_paginated_response(RecipientSerializer(page, many=True).data)

    def _described(self) -> Broadcast:
        values = self.read(NewBroadcast)
        named, choice = values.pop("instance", None), values.pop("template", None)
        number = get_object_or_404(texting_instances(), pk=primary_key("inst", named)) if named else best_instance()
        if number is None:
            raise Refusal("The clinic has no WhatsApp or SMS number.", field="instance")
        broadcast = Broadcast(instance=number, **values)
        if choice:
            if broadcast.text:
                raise Refusal("Give a text or a template, not both.", field="template")
            given = choice.pop("values", {})
            found = list(templates_to_choose(number).filter(**choice))
            if len(found) != 1:
                raise Refusal("Give the name and language of one template for staff to choose.", field="template")
            broadcast.text, broadcast.template = fill_in(found[0], given)
        return broadcast


class RatingSerializer(serializers.ModelSerializer):
    appointment = serializers.IntegerField(source="appointment_id")
    patient = serializers.IntegerField(source="appointment.patient_id")
    comment = serializers.CharField()

    class Meta:
        model = Rating
        fields = ["id", "appointment", "patient", "score", "is_low", "comment", "answered_at"]


class RatingFilters(serializers.Serializer):
    answered_since = MomentField(source="answered_at__gte", required=False)


class RatingViewSet(mixins.ListModelMixin, ClinicViewSet):
    """What patients answered after their visits. `score` is from 0 to 10, or null for an answer in words."""

    serializer_class = RatingSerializer
    filters = RatingFilters

    def get_queryset(self) -> QuerySet[Rating]:
        return Rating.objects.filter(answered_at__isnull=False).select_related("appointment", "answer")
