from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.db.models import BigIntegerField, Count, Q, QuerySet, Sum
from django.db.models.functions import Coalesce
from django.http import HttpResponse
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _

from agents.models import ModelUsage
from channels_app.models import Chat
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.lists import Tabs
from tenants.admin.pages import AdminRequest
from tenants.clinics.hours import day_start

CHATS_SHOWN = 10
TOTALS = {
    "requests": Count("pk"),
    "input": Sum("input_tokens", default=0),
    "cached": Sum("cached_tokens", default=0),
    "output": Sum("output_tokens", default=0),
}


class Period(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        first = timezone.localdate().replace(day=1)
        this_month, last_month = day_start(first), day_start((first - timedelta(days=1)).replace(day=1))
        return {
            "this-month": (_("This month"), Q(created_at__gte=this_month)),
            "last-month": (_("Last month"), Q(created_at__gte=last_month, created_at__lt=this_month)),
            "all": (_("All"), Q()),
        }


class ModelInPeriod(admin.SimpleListFilter):
    title = _("model")
    parameter_name = "model"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        used = Period(request, dict(request.GET.lists()), ModelUsage, model_admin).queryset(
            request, ModelUsage.objects.all()
        )
        return [(name, name) for name in used.values_list("model", flat=True).distinct().order_by("model")]

    def queryset(self, request: Any, queryset: QuerySet) -> QuerySet:
        return queryset.filter(model=self.value()) if self.value() else queryset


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
    list_filter = [Period, ModelInPeriod]
    list_select_related = ["chat__contact"]
    list_before_template = "admin/agents/usage_totals.html"
    search_fields = ["chat__contact__folded_name"]
    ordering = ["-created_at"]

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().changelist_view(request, *args, **kwargs)
        if "cl" in getattr(response, "context_data", {}):  # not when a bad filter redirects
            requests = response.context_data["cl"].queryset
            # Coalesce keeps SQLite off the index on `chat`, which it would walk through all time to group by it.
            groups = requests.values(key=Coalesce("chat", 0, output_field=BigIntegerField()))
            by_chat = list(groups.annotate(**TOTALS).order_by("-input", "key")[:CHATS_SHOWN])
            chats = Chat.objects.select_related("contact").in_bulk([row["key"] for row in by_chat])
            response.context_data.update(
                totals=requests.aggregate(**TOTALS),
                by_chat=[{**row, "chat": chats.get(row["key"])} for row in by_chat],
            )
        return response
