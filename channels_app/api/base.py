from typing import Any

from django.db.models import QuerySet
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request

from channels_app.instances.records import instances
from channels_app.models import Instance
from common.errors import Refusal
from tenants.api.ids import primary_key
from tenants.api.views import ClinicViewSet


class InstanceNotFound(Refusal):
    code = "instance_not_found"
    status = 404


class InstanceScopedViewSet(ClinicViewSet):
    """For routes under /v1/instances/{id}. They find `self.instance` loaded, and the key checked against it."""

    serves_instance_keys = True
    instance: Instance

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if "instance_id" not in kwargs:
            return
        instance = instances().select_related("hook").filter(pk=primary_key("inst", kwargs["instance_id"])).first()
        if instance is None:
            raise InstanceNotFound("No such instance.")
        if self.only_instance not in (None, instance.pk):
            raise PermissionDenied("This key reaches only its own instance.")
        self.instance = instance

    def get_queryset(self) -> QuerySet[Any]:
        return instances().filter(pk=self.only_instance) if self.only_instance else instances()

    def require_clinic_key(self) -> None:
        if self.only_instance:
            raise PermissionDenied("This needs a key for the whole clinic.")
