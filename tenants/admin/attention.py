from typing import Any

from django.contrib import admin, messages
from django.db.models import Case, Count, Q, When
from django.http import HttpResponse
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils.functional import Promise
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import Tabs
from tenants.admin.live_lists import LiveListAdmin
from tenants.admin.pages import AdminRequest, render_page
from tenants.attention import open_items, reopen_item, resolve_item
from tenants.models import AttentionItem, AttentionKind
from tenants.models.attention import ABOUT_DANGER

ITEMS_SHOWN = 10
DANGER_FIRST = ("-urgent", Case(When(kind__in=ABOUT_DANGER, urgent=True, then=0), default=1).asc(), "created_at", "pk")


def open_counts() -> dict[str, int]:
    return open_items().aggregate(count=Count("pk"), urgent=Count("pk", filter=Q(urgent=True)))


def first_items() -> dict[str, Any]:
    return {"items": open_items().order_by(*DANGER_FIRST)[:ITEMS_SHOWN], "item_count": open_items().count()}


class OpenOrResolved(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {"open": (_("To do"), Q(resolved_at=None)), "resolved": (_("Resolved"), ~Q(resolved_at=None))}


@admin.register(AttentionItem)
class AttentionAdmin(LiveListAdmin, ListOnlyAdmin):
    list_display = ["about", "reason", "summary", "created_at", "outcome"]
    controls = ["outcome"]
    list_filter = [OpenOrResolved, "kind"]
    list_select_related = ["resolved_by"]
    search_fields = ["about"]
    fields = ["about", "kind", "detail", "created_at"]

    def get_ordering(self, request: AdminRequest) -> list[Any]:
        return ["-resolved_at"] if request.GET.get("show") == "resolved" else list(DANGER_FIRST)

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """Opening an item leads to where it can be dealt with, for those who may go there."""
        item = self.row_or_404(request, object_id)
        if item.kind == AttentionKind.NO_NUMBER and request.user.has_perm("channels_app.add_instance"):
            return redirect("admin:channels_app_instance_add")
        if item.subject is not None and self.admin_site.is_registered(type(item.subject)):
            subject_admin = self.admin_site.get_model_admin(type(item.subject))
            if subject_admin.has_view_permission(request, item.subject):
                return redirect(subject_admin.landing_url(item.subject_id))
        return super().change_view(request, object_id, *args, **kwargs)

    def state_of(self, item: AttentionItem) -> str:
        return item.state

    def extra_pages(self) -> list[URLPattern]:
        return [*super().extra_pages(), self.page_path("badge/", "badge", self._badge)]

    def _badge(self, request: AdminRequest) -> HttpResponse:
        return TemplateResponse(request, "admin/attention/badge.html", {"counts": open_counts()})

    @button(_("Resolve"), "check", shown_if=lambda item: item.resolved_at is None)
    def resolve(self, request: AdminRequest, item: AttentionItem) -> HttpResponse | None:
        if item.is_about_danger and "confirmed" not in request.POST:
            context = {"item": item, "opts": self.opts, "back": self.go_back(request)["Location"]}
            return render_page(request, "admin/attention/confirm.html", title=_("Resolve"), **context)
        resolve_item(item, by=request.user)
        item.refresh_from_db()
        undo = self.row_buttons(item, "reopen")
        done = _("Resolved: %(item)s") % {"item": item}
        messages.success(request, format_html('<span class="b-row">{} {}</span>', done, undo))
        return None

    @button(_("Reopen"), "undo", shown_if=lambda item: item.can_be_reopened, done=_("The item is open again."))
    def reopen(self, request: AdminRequest, item: AttentionItem) -> None:
        reopen_item(item, by=request.user)

    @admin.display(description=_("reason"))
    def reason(self, item: AttentionItem) -> str:
        return render_to_string("admin/attention/reason.html", {"item": item})

    @admin.display(description=_("details"))
    def summary(self, item: AttentionItem) -> str:
        return Truncator(item.detail).chars(200)

    @admin.display(description=_("status"))
    def outcome(self, item: AttentionItem) -> object:
        if item.resolved_at is None:
            return render_to_string("admin/attention/actions.html", {"item": item})
        who = _("Resolved by %(user)s") % {"user": item.resolved_by} if item.resolved_by else _("Resolved by itself")
        return format_html('<span class="b-row b-actions">{} {}</span>', who, self.row_buttons(item, "reopen"))
