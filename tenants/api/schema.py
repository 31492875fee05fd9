"""What the OpenAPI document says of every operation: the key, and the shape of errors."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers


class ErrorDetail(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()
    retryable = serializers.BooleanField()


class Error(serializers.Serializer):
    error = ErrorDetail()


class BearerKey(OpenApiAuthenticationExtension):
    target_class = "tenants.api.views.KeyAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, Any]:
        return {"type": "http", "scheme": "bearer"}


class OperatorBearerKey(BearerKey):
    target_class = "tenants.api.views.OperatorKeyAuthentication"
    name = "operatorKey"


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        filters = getattr(self.view, "filters", None)
        return [filters] if filters and getattr(self.view, "action", "") == "list" else []

    def _resolve_path_parameters(self, variables: Any) -> list[Any]:
        """Ids in a path are opaque texts, whatever the model's key is."""
        return [{"in": "path", "name": name, "required": True, "schema": {"type": "string"}} for name in variables]

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation:
            content = {"application/json": {"schema": self.resolve_serializer(Error(), "response").ref}}
            for statuses in ("4XX", "5XX"):
                operation["responses"][statuses] = {"description": "An error", "content": content}
        return operation
