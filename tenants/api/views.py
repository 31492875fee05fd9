"""The base of every API view: a key names the clinic, and the view runs in that clinic's scope."""

from contextlib import ExitStack
from typing import Any, cast

from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from rest_framework.authentication import BaseAuthentication, get_authorization_header
from rest_framework.exceptions import AuthenticationFailed, NotAuthenticated
from rest_framework.request import Request
from rest_framework.serializers import BaseSerializer
from rest_framework.viewsets import GenericViewSet

from tenants.api.filters import FilterBackend
from tenants.api.paging import KeysetPagination
from tenants.keys import find_key
from tenants.models import ApiKey
from tenants.scope import clinic_scope


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, ApiKey]:
        scheme, _, secret = get_authorization_header(request).decode("latin-1").partition(" ")
        if scheme.lower() != "bearer":
            raise NotAuthenticated("Send the API key as: Authorization: Bearer <key>")
        key = find_key(secret.strip())
        if key is None:
            raise AuthenticationFailed("The API key is unknown or revoked.")
        return None, key

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class ClinicViewSet(GenericViewSet):
    authentication_classes = [KeyAuthentication]
    pagination_class = KeysetPagination
    filter_backends = [FilterBackend]
    filters: type[BaseSerializer] | None = None
    lookup_value_regex = r"[0-9]{1,18}"
    metadata_class = None
    # What a list is sorted by. The last field must be unique.
    ordering: tuple[str, ...] = ("id",)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # DRF authenticates inside dispatch, after all middleware, so the scope is entered in `initial`.
        with ExitStack() as self._scopes, translation.override("en"):
            response = super().dispatch(request, *args, **kwargs)
        response["Cache-Control"] = "no-store"
        return response

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self._scopes.enter_context(clinic_scope(self.key.clinic))

    @property
    def key(self) -> ApiKey:
        return cast(ApiKey, self.request.auth)

    def read(self, serializer: type[BaseSerializer], *, partial: bool = False) -> dict[str, Any]:
        """The request's body, validated."""
        parsed = serializer(data=self.request.data, partial=partial)
        parsed.is_valid(raise_exception=True)
        return parsed.validated_data
