from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from agents.staff.actor import Actor
from tenants.api.views import ClinicViewSet


@extend_schema(exclude=True)
class McpViewSet(ClinicViewSet):
    """The API's own keys, scope and rate limit, in front of the MCP server."""

    def check_permissions(self, request: Request) -> None:
        """Every call is a POST, so the key's limits are applied to the tools instead."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # the SDK judges the Accept header

    def exchange(self, request: Request) -> HttpResponse:
        from agents.staff.mcp_server import answer  # the SDK takes a second or two to import

        return answer(request._request, Actor.program(self.key))


mcp_view = McpViewSet.as_view({"post": "exchange"})
