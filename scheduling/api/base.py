from typing import Any

from rest_framework import mixins
from rest_framework.request import Request
from rest_framework.response import Response

from scheduling.catalog.records import remove_row, save_plain_row
from tenants.api.fields import assign
from tenants.api.idempotency import idempotent
from tenants.api.views import ClinicViewSet


class EditableViewSet(mixins.ListModelMixin, mixins.RetrieveModelMixin, ClinicViewSet):
    """List, read, create and patch, where one service function saves both new and changed rows."""

    def save(self, row: Any, values: dict[str, Any]) -> Any:
        save_plain_row(assign(row, values))
        return row

    @idempotent
    def create(self, request: Request) -> Response:
        row = self.save(self.get_queryset().model(), self.read(self.get_serializer_class()))
        return Response(self.get_serializer(row).data, status=201)

    def partial_update(self, request: Request, pk: str) -> Response:
        self.save(self.get_object(), self.read(self.get_serializer_class(), partial=True))
        return Response(self.get_serializer(self.get_object()).data)


class RemovableViewSet(EditableViewSet):
    def remove(self, row: Any) -> None:
        remove_row(row)

    def destroy(self, request: Request, pk: str) -> Response:
        self.remove(self.get_object())
        return Response(status=204)
