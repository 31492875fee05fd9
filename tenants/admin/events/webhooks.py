from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Func, OuterRef, QuerySet, Subquery
from django.http import HttpResponse
from django.utils.formats import date_format
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.timezone import localtime
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.events.event_names import EVENT_NAMES
from tenants.admin.lists import lines, link, tag
from tenants.admin.pages import AdminRequest, admin_url
from tenants.events.emitting import EMITTED
from tenants.events.webhooks import remove_webhook, replay_failed, save_webhook
from tenants.models import Delivery, Webhook


class WebhookForm(forms.ModelForm):
    events = forms.MultipleChoiceField(label=_("Events"), widget=UnfoldAdminCheckboxSelectMultipleWidget)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        events: Any = self.fields["events"]
        # The API also stores patterns such as message.*, which saving here must not drop.
        events.choices = [
            (name, format_html('{} <code class="b-remark">{}</code>', EVENT_NAMES.get(name, ""), name))
            for name in dict.fromkeys(["*", *EMITTED, *self.instance.events])
        ]
        self.fields["url"].help_text = _("Where the other system receives events. Whoever runs it can tell you.")
        if self.instance.only_instance:
            events.help_text = _("A key for one number made this webhook, so it gets only that number's events.")


@admin.register(Webhook)
class WebhookAdmin(ServiceAdmin):
    form = WebhookForm
    list_display = ["url", "subscribed", "state", "backlog"]
    ordering = ["pk"]
    add_fieldsets = [(None, {"fields": ["url", "events"]})]
    fields = ["url", "state", "backlog", "events"]
    readonly_fields = ["state", "backlog"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Webhook]:
        statuses = (Delivery.Status.PENDING, Delivery.Status.FAILED)
        own = Delivery.objects.filter(webhook=OuterRef("pk")).values(count=Func("pk", function="COUNT"))
        counts = {status.value: Subquery(own.filter(status=status)) for status in statuses}
        return super().get_queryset(request).annotate(**counts)

    def save(self, request: AdminRequest, webhook: Webhook, form: forms.ModelForm) -> HttpResponse | None:
        return self._save(request, webhook)

    def _save(self, request: AdminRequest, webhook: Webhook) -> HttpResponse | None:
        secret = save_webhook(webhook)
        return self.show_once(request, webhook.url, {_("Signing secret"): secret}) if secret else None

    @button(_("Pause"), "pause", shown_if=lambda webhook: webhook.enabled, done=_("Events wait until you resume."))
    def pause(self, request: AdminRequest, webhook: Webhook) -> None:
        webhook.enabled = False
        save_webhook(webhook)

    @button(_("Resume"), "play_arrow", shown_if=lambda webhook: not webhook.enabled)
    def resume(self, request: AdminRequest, webhook: Webhook) -> None:
        webhook.enabled = True
        save_webhook(webhook)

    @button(
        _("Send the failed events again"),
        "replay",
        shown_if=lambda webhook: webhook.failed,
        done=_("The events will be sent again."),
    )
    def replay(self, request: AdminRequest, webhook: Webhook) -> None:
        replay_failed(webhook)

    @button(
        _("Make a new secret"),
        "key",
        warning=_(
            "The current secret stops working at once. The other system refuses events until it has the new one."
        ),
    )
    def new_secret(self, request: AdminRequest, webhook: Webhook) -> HttpResponse | None:
        webhook.secret = ""
        return self._save(request, webhook)

    @button(
        _("Remove"),
        "delete",
        verb="delete",
        warning=_("The other system gets no more events, and those still waiting are lost."),
    )
    def remove(self, request: AdminRequest, webhook: Webhook) -> None:
        remove_webhook(webhook)

    @admin.display(description=_("events"))
    def subscribed(self, webhook: Webhook) -> str:
        return Truncator(", ".join(str(EVENT_NAMES.get(name, name)) for name in webhook.events)).chars(90)

    @admin.display(description=_("status"))
    def state(self, webhook: Webhook) -> str:
        if not webhook.enabled:
            return tag(_("Paused"), "warn")
        if webhook.failing_since is None:
            return tag(_("Receiving events"), "good")
        since = date_format(localtime(webhook.failing_since), "SHORT_DATETIME_FORMAT")
        facts = {"when": since, "error": webhook.last_error}
        return lines(tag(_("Not receiving events"), "bad"), _("Since %(when)s: %(error)s") % facts)

    @admin.display(description=_("event deliveries"))
    def backlog(self, webhook: Any) -> str:
        text = _("Waiting: %(pending)s · Failed: %(failed)s") % {"pending": webhook.pending, "failed": webhook.failed}
        return link(f"{admin_url(Delivery, 'changelist')}?webhook__id__exact={webhook.pk}", text)
