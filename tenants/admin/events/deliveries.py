import json

from django.contrib import admin
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import button
from tenants.admin.events.event_names import EVENT_NAMES
from tenants.admin.lists import lines, tabs_of, tag
from tenants.admin.pages import AdminRequest
from tenants.events import webhooks
from tenants.models import Delivery

TONES: dict[str, str] = {Delivery.Status.DELIVERED: "good", Delivery.Status.FAILED: "bad"}


@admin.register(Delivery)
class DeliveryAdmin(ListOnlyAdmin):
    list_display = ["created_at", "event", "state", "attempts", "last_error", "again"]
    list_filter = [tabs_of("status", Delivery.Status), "webhook"]
    list_select_related = ["webhook"]
    ordering = ["-pk"]
    fields = ["event", "created_at", "state", "attempts", "due_at", "last_status_code", "last_error", "content"]

    @button(
        _("Send again"),
        "replay",
        shown_if=lambda delivery: delivery.status != Delivery.Status.PENDING or bool(delivery.last_error),
        done=_("The event will be sent again."),
    )
    def replay(self, request: AdminRequest, delivery: Delivery) -> None:
        webhooks.replay(delivery)

    @admin.display(description=_("event"))
    def event(self, delivery: Delivery) -> str:
        return lines(EVENT_NAMES.get(delivery.event_type, delivery.event_type), delivery.webhook.url)

    @admin.display(description=_("status"))
    def state(self, delivery: Delivery) -> str:
        return tag(delivery.get_status_display(), TONES.get(delivery.status, "warn"))

    @admin.display(description="")
    def again(self, delivery: Delivery) -> str:
        return self.row_buttons(delivery, "replay")

    @admin.display(description=_("content"))
    def content(self, delivery: Delivery) -> str:
        readable = json.dumps(json.loads(delivery.body), indent=2, ensure_ascii=False)
        return format_html('<pre class="b-code">{}</pre>', readable)
