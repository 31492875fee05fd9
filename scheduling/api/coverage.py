from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.api.base import RemovableViewSet
from scheduling.api.catalog import MOST_IN_A_LIST, MOST_SERVICES, Ids
from scheduling.catalog import coverage_edits
from scheduling.catalog.coverage import NOT_COVERED, Cell, save_coverage, set_coverage
from scheduling.models import Coverage, HealthPlan, Service
from tenants.api.fields import ExactBooleanField, Id, Strict, StrictModel, assign


class CoverageSerializer(StrictModel):
    service = Id(Service)
    plan = Id(HealthPlan)

    class Meta:
        model = Coverage
        fields = ["id", "service", "plan", "price"]


class CoverageFilters(serializers.Serializer):
    service = Id(Service, required=False)
    plan = Id(HealthPlan, required=False)


class ManyCellsSerializer(Strict):
    services = Ids(Service, max_length=MOST_SERVICES, write_only=True)
    plans = Ids(HealthPlan, max_length=MOST_IN_A_LIST, write_only=True)
    covered = ExactBooleanField(write_only=True)
    changed = serializers.IntegerField(read_only=True)


class CoverageViewSet(RemovableViewSet):
    """A plan covers a service, with whoever offers it. `price` is what the patient pays. Rates are the exceptions."""

    serializer_class = CoverageSerializer
    filters = CoverageFilters

    def get_queryset(self) -> QuerySet[Coverage]:
        return Coverage.objects.all()

    def save(self, row: Coverage, values: dict[str, Any]) -> Coverage:
        return save_coverage(assign(row, values))

    def remove(self, row: Coverage) -> None:
        set_coverage({Cell(row.service_id, row.plan_id): NOT_COVERED})

    @extend_schema(request=ManyCellsSerializer, responses=ManyCellsSerializer)
    @action(detail=False, methods=["post"])
    def bulk(self, request: Request) -> Response:
        """Say of each of these services whether each of these plans covers it. What stays covered keeps its price."""
        asked = self.read(ManyCellsSerializer)
        cells = (Cell(service.pk, plan.pk) for service in asked["services"] for plan in asked["plans"])
        return Response({"changed": coverage_edits.tick(dict.fromkeys(cells, asked["covered"]))})
