"""What the OpenAPI document says of every operation: the key, and the shape of errors."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from rest_framework import serializers

from tenants.scope import all_clinics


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


class Schema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        filters = getattr(self.view, "filters", None)
        return [filters] if filters and getattr(self.view, "action", "") == "list" else []

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        with all_clinics():  # querysets are built to learn their models, and never run
            operation = super().get_operation(*args, **kwargs)
        if operation:
            content = {"application/json": {"schema": self.resolve_serializer(Error(), "response").ref}}
            operation["responses"]["default"] = {"description": "An error", "content": content}
        return operation
