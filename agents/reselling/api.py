"""The operator's API. It takes only an operator's key, and shows nothing of any clinic's patients."""

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.mixins import ListModelMixin, RetrieveModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from agents.reselling.clinics import limit_clinic, open_clinic
from agents.reselling.models import MonthlyUsage
from agents.reselling.usage import parse_month, usage_in
from tenants.api.fields import ExactBooleanField, Strict, StrictModel, assign
from tenants.api.idempotency import idempotent
from tenants.api.paging import PageQuery, make_cursor, read_cursor
from tenants.api.views import OperatorViewSet
from tenants.clinics.limits import OPERATORS_FIELDS
from tenants.models import Clinic

SHOWN = ["id", "name", "timezone", "language", "country", "created_at"]


class ClinicSerializer(StrictModel):
    timezone = serializers.CharField(read_only=True)
    language = serializers.CharField(read_only=True)
    country = serializers.CharField(read_only=True)
    suspended = ExactBooleanField(required=False)

    class Meta:
        model = Clinic
        fields = [*SHOWN, *OPERATORS_FIELDS]
        read_only_fields = ["name"]
        # The range of a small integer depends on the database.
        extra_kwargs = {name: {"min_value": 0, "max_value": 32767} for name in ("max_staff", "max_professionals")}


class NewClinicSerializer(ClinicSerializer):
    name = serializers.CharField(max_length=120)
    timezone = serializers.CharField(default="America/Sao_Paulo")
    language = serializers.CharField(default="pt-BR", help_text="pt-BR or en")
    preset = serializers.CharField(default="", allow_blank=True, help_text="A kind of practice, such as dental.")

    class Meta(ClinicSerializer.Meta):
        fields = ["name", "timezone", "language", "preset", *OPERATORS_FIELDS]
        read_only_fields: list[str] = []


class OpenedClinicSerializer(ClinicSerializer):
    """A new clinic, with the secrets that no other answer gives."""

    username = serializers.CharField(read_only=True)
    password = serializers.CharField(read_only=True)
    api_key = serializers.CharField(read_only=True)

    class Meta(ClinicSerializer.Meta):
        fields = [*ClinicSerializer.Meta.fields, "username", "password", "api_key"]


@extend_schema(tags=["operator"])
class OperatedClinicViewSet(ListModelMixin, RetrieveModelMixin, OperatorViewSet):
    serializer_class = ClinicSerializer
    creating_actions: list[str] = []

    def get_queryset(self) -> QuerySet[Clinic]:
        return Clinic.objects.all()

    @extend_schema(request=NewClinicSerializer, responses={201: OpenedClinicSerializer})
    @idempotent
    @transaction.atomic
    def create(self, request: Request) -> Response:
        """Make a clinic, its owner's account and its first API key."""
        values = self.read(NewClinicSerializer)
        limits = {name: values.pop(name) for name in OPERATORS_FIELDS if name in values}
        made = open_clinic(**values)
        limit_clinic(assign(made.clinic, limits), list(limits))
        secrets = {"username": made.username, "password": made.password, "api_key": made.api_key}
        return Response(OpenedClinicSerializer(assign(made.clinic, secrets)).data, status=201)

    def partial_update(self, request: Request, pk: str) -> Response:
        """Limit, suspend or resume a clinic. A limit of null means none."""
        clinic, values = self.get_object(), self.read(ClinicSerializer, partial=True)
        limit_clinic(assign(clinic, values), list(values))
        return Response(ClinicSerializer(clinic).data)


class StillCounting(APIException):
    status_code = 503
    default_detail = "Usage is still being counted. Try again in a few minutes."


class UsageQuery(Strict, PageQuery):
    month = serializers.CharField(help_text="Such as 2026-03, in each clinic's own time zone.")
    clinic = serializers.IntegerField(required=False)


class UsageSerializer(serializers.ModelSerializer):
    clinic = serializers.IntegerField(source="clinic_number")
    month = serializers.SerializerMethodField()
    closed = serializers.BooleanField(source="is_closed", help_text="The figures are final.")
    clinic_deleted = serializers.BooleanField(source="clinic_is_deleted")
    call_minutes = serializers.DecimalField(max_digits=16, decimal_places=2)

    class Meta:
        model = MonthlyUsage
        fields = [
            *("clinic", "name", "timezone", "month", "closed", "clinic_deleted"),
            *("conversations", "messages_received", "messages_sent", "visits", "call_seconds", "call_minutes"),
            *("tokens", "cost", "unpriced_tokens", "own_key_tokens", "own_key_cost"),
        ]
        read_only_fields = fields

    def get_month(self, usage: MonthlyUsage) -> str:
        return f"{usage.month:%Y-%m}"


@extend_schema(tags=["operator"])
class UsageViewSet(OperatorViewSet):
    serializer_class = UsageSerializer
    queryset = MonthlyUsage.objects.none()

    @extend_schema(parameters=[UsageQuery])
    def list(self, request: Request) -> Response:
        """Each clinic's usage in a month. Costs are in US dollars."""
        asked = self.query(UsageQuery)
        rows, is_whole = usage_in(parse_month(asked["month"]))
        if not is_whole:
            raise StillCounting
        after = int((read_cursor(request) or ["0"])[0])
        wanted = (row for row in rows if asked.get("clinic") in (None, row.clinic_number) and row.clinic_number > after)
        rows = sorted(wanted, key=lambda row: row.clinic_number)
        page = rows[: asked["limit"]]
        cursor = make_cursor(request, [page[-1].clinic_number]) if len(rows) > len(page) else None
        return Response({"results": UsageSerializer(page, many=True).data, "next_cursor": cursor})
