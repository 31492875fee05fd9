import base64
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from common.errors import Refusal
from common.spreadsheets import csv_response
from scheduling.imports.catalog import export
from scheduling.imports.catalog.rows import catalog_in
from scheduling.imports.catalog.saving import save_catalog
from scheduling.imports.jobs import tally
from scheduling.imports.records import Outcome
from tenants.api.fields import ExactBooleanField, Strict, TextField
from tenants.api.views import ClinicViewSet


class SheetQuery(serializers.Serializer):
    sheet = serializers.ChoiceField([str(subject) for subject in export.SHEETS])


class SheetSerializer(Strict):
    csv = TextField(required=False, trim_whitespace=False, help_text="The sheet as text")
    base64 = TextField(required=False, help_text="In place of `csv`: the bytes of a CSV or xlsx file")
    preview = ExactBooleanField(default=False, help_text="Say what would change, and save nothing")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if ("csv" in attrs) == ("base64" in attrs):
            raise serializers.ValidationError({"csv": "Give either csv or base64."})
        try:
            data = attrs["csv"].encode() if "csv" in attrs else base64.b64decode(attrs["base64"], validate=True)
        except ValueError as error:
            raise serializers.ValidationError(
                {"csv" if "csv" in attrs else "base64": "It cannot be decoded."}
            ) from error
        return {"data": data, "preview": attrs["preview"]}


class SheetRowSerializer(serializers.Serializer):
    sheet = serializers.CharField()
    line = serializers.IntegerField()
    name = serializers.CharField()
    changes = serializers.ListField(child=serializers.CharField(), source="facts")
    problem = serializers.CharField(help_text="Why the row was left out")
    note = serializers.CharField()


class SheetResultSerializer(serializers.Serializer):
    preview = serializers.BooleanField()
    added = serializers.IntegerField()
    updated = serializers.IntegerField()
    known = serializers.IntegerField()
    refused = serializers.IntegerField()
    left_out = serializers.ListField(child=serializers.CharField(), help_text="Columns and sheets that are not read")
    rows = SheetRowSerializer(many=True, help_text="Those with a change, a problem or a note")


class CatalogSheetViewSet(ClinicViewSet):
    """The catalog as the spreadsheets of the Imports page."""

    pagination_class = None

    @extend_schema(parameters=[SheetQuery], responses={(200, "text/csv"): str})
    @action(detail=False)
    def export(self, request: Request) -> HttpResponse:
        subject = self.query(SheetQuery)["sheet"]
        return csv_response(f"balcao-{subject}.csv", export.SHEETS[subject]())

    @extend_schema(request=SheetSerializer, responses=SheetResultSerializer)
    @action(detail=False, methods=["post"], url_path="import")
    def bring_in(self, request: Request) -> Response:
        """Rows with problems are left out. Sending a file again changes nothing."""
        asked = self.read(SheetSerializer)
        catalog = catalog_in(asked["data"])
        if catalog is None:
            raise Refusal("The headings are not those of services, professionals, rotas or prices.")
        save_catalog(catalog.rows, is_preview=asked["preview"])
        rows = [row for row in catalog.rows if row.outcome != Outcome.KNOWN or row.problem or row.note]
        result = {"preview": asked["preview"], **tally(catalog.rows), "left_out": catalog.left_out, "rows": rows}
        return Response(SheetResultSerializer(result).data)
