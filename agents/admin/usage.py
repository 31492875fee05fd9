from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, Sum
from django.http import HttpResponse
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from agents.models import ModelUsage
from channels_app.models import Chat
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.lists import Tabs
from tenants.admin.pages import AdminRequest

CHATS_SHOWN = 10
TOTALS = {
    "requests": Count("pk"),
    "input": Sum("input_tokens", default=0),
    "cached": Sum("cached_tokens", default=0),
    "output": Sum("output_tokens", default=0),
}


class Period(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        this_month = timezone.localtime().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
        last_month = (this_month - timedelta(days=1)).replace(day=1)
        return {
            "this-month": (_("This month"), Q(created_at__gte=this_month)),
            "last-month": (_("Last month"), Q(created_at__gte=last_month, created_at__lt=this_month)),
            "all": (_("All"), Q()),
        }


@admin.register(ModelUsage)
class UsageAdmin(ListOnlyAdmin):
    list_display = fields = [
        "created_at",
        "chat",
        "model",
        "input_tokens",
        "cached_tokens",
        "output_tokens",
        "duration_ms",
    ]
    list_filter = [Period, "model"]
    list_select_related = ["chat__contact"]
    list_before_template = "admin/agents/usage_totals.html"
    search_fields = ["chat__contact__name"]
    ordering = ["-created_at"]

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().changelist_view(request, *args, **kwargs)
        if "cl" in getattr(response, "context_data", {}):  # not when a bad filter redirects
            requests = response.context_data["cl"].queryset
            by_chat = list(requests.values("chat").annotate(**TOTALS).order_by("-input", "chat")[:CHATS_SHOWN])
            chats = Chat.objects.select_related("contact").in_bulk([row["chat"] for row in by_chat if row["chat"]])
            response.context_data.update(
                totals=requests.aggregate(**TOTALS),
                by_chat=[{**row, "chat": chats.get(row["chat"])} for row in by_chat],
            )
        return response
