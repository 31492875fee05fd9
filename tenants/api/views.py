"""The base of every API view: a clinic's key opens that clinic's scope, and the operator's key opens none."""

import json
from contextlib import ExitStack
from functools import cached_property
from typing import Any, cast

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import translation
from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer
from rest_framework.viewsets import GenericViewSet

from tenants.accounts.acting import acting_as, row_opened
from tenants.accounts.keys import find_key, find_operator_key
from tenants.api.echoes import without_echoes
from tenants.api.fields import Strict, validated
from tenants.api.filters import FilterBackend
from tenants.api.ids import primary_key
from tenants.api.limits import PerKeyThrottle
from tenants.api.paging import KeysetPagination
from tenants.models import ApiKey, IdempotentRequest, OperatorKey, OperatorRequest
from tenants.models.access import Key
from tenants.scope import clinic_scope


class KeyAuthentication(BaseAuthentication):
    unknown = "The API key is unknown or revoked."

    def find(self, secret: str) -> Key | None:
        return find_key(secret)

    def authenticate(self, request: Request) -> tuple[None, Key]:
        scheme, _, secret = get_authorization_header(request).decode("latin-1").partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated("Send the API key as: Authorization: Bearer <key>")
        key = self.find(secret.strip())
        if key is None:
            raise AuthenticationFailed(self.unknown)
        return None, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class OperatorKeyAuthentication(KeyAuthentication):
    unknown = "This route takes only an operator's key, and this one is not, or was revoked."

    def find(self, secret: str) -> OperatorKey | None:
        return find_operator_key(secret)


class KeyViewSet(GenericViewSet):
    pagination_class: type[KeysetPagination] | None = KeysetPagination
    filter_backends = [FilterBackend]
    filters: type[BaseSerializer] | None = None
    throttle_classes = [PerKeyThrottle]
    lookup_value_regex = "[^/]+"
    # Set where ids carry a prefix, as in wh_7.
    id_prefix = ""
    metadata_class = None
    creating_actions = ["create"]
    # What a list is sorted by. The last field must be unique.
    ordering: tuple[str, ...] = ("id",)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # DRF authenticates inside dispatch, after all middleware, so the scope is entered in `initial`.
        with ExitStack() as self._scopes, translation.override("en"):
            response = super().dispatch(request, *args, **kwargs)
        response["Cache-Control"] = "no-store"
        return response

    def check_permissions(self, request: Request) -> None:
        if not self.key.can_write and request.method not in SAFE_METHODS:
            raise PermissionDenied("This key can only read.")

    def get_object(self) -> Any:
        return self.opened(get_object_or_404(self.get_queryset(), pk=primary_key(self.id_prefix, self.kwargs["pk"])))

    def opened(self, row: Any) -> Any:
        if self.request.method in SAFE_METHODS:
            row_opened.send(type(row), instance=row)
        return row

    @property
    def only_instance(self) -> int | None:
        return getattr(self.request.auth, "only_instance", None)

    @property
    def key(self) -> Key:
        return cast(Key, self.request.auth)

    @property
    def body(self) -> dict[str, Any]:
        return cast(dict[str, Any], self.request.data)  # the parser takes only an object

    def read(self, serializer: type[BaseSerializer], *, partial: bool = False) -> dict[str, Any]:
        """The request's body, validated."""
        if not issubclass(serializer, Strict):
            return validated(serializer, self.body, partial=partial)
        body, fields = self.body, serializer().fields
        writable = [name for name, field in fields.items() if not field.read_only]
        shown = self.as_stored if any(name not in writable for name in body) else None
        return validated(serializer, without_echoes(body, writable, [*fields, *(shown or ())], shown), partial=partial)

    @cached_property
    def as_stored(self) -> dict[str, Any] | None:
        """The object that the request changes or, by its id, makes a copy of, as a client would have read it."""
        row = self.stored_row()
        return row and json.loads(JSONRenderer().render(self.get_serializer(row).data))

    def stored_row(self) -> Any:
        if self.action in ("partial_update", "update"):
            return self.get_object()
        if self.action not in self.creating_actions or "id" not in self.body:
            return None
        return self.get_queryset().filter(pk=primary_key(self.id_prefix, str(self.body["id"]))).first()

    def query(self, serializer: type[BaseSerializer]) -> dict[str, Any]:
        """The request's query string, validated."""
        return validated(serializer, self.request.query_params.dict())


class ClinicViewSet(KeyViewSet):
    authentication_classes = [KeyAuthentication]
    kept_answers = IdempotentRequest
    # A key for one number is refused, unless the view confines it to that number and says so here.
    serves_instance_keys = False

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self._scopes.enter_context(clinic_scope(self.key.clinic))
        self._scopes.enter_context(acting_as(self.key))

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if self.key.clinic.suspended and request.method not in SAFE_METHODS:
            raise PermissionDenied("This clinic is suspended, so its keys can only read.")
        if self.only_instance and not self.serves_instance_keys:
            raise PermissionDenied("This key reaches only its own instance.")

    @property
    def key(self) -> ApiKey:
        return cast(ApiKey, self.request.auth)


class OperatorViewSet(KeyViewSet):
    authentication_classes = [OperatorKeyAuthentication]
    kept_answers = OperatorRequest
