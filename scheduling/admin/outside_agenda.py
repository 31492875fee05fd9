"""The page that puts the clinic's agenda in another system."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpResponse
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget

from common.errors import Refusal
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_services
from scheduling.backends.ids import KINDS
from scheduling.backends.remote import RemoteAgenda
from scheduling.backends.systems import SYSTEMS, vendor_of
from scheduling.booking.absences import appointments_ahead
from scheduling.models import Connector, HealthPlan, Professional, RemoteRecord, Service
from scheduling.models.connector import NOT_THERE, OWN_SERVER
from scheduling.syncing.catalog import without_a_link
from scheduling.syncing.connection import forget_token, read_everything_again, save_connector
from tenants.admin.base import SingleRowAdmin
from tenants.admin.buttons import button
from tenants.admin.fields import secret_input
from tenants.admin.pages import AdminRequest, admin_url
from tenants.clinics.hours import DAY

NAMES_SHOWN = 20


class ConnectorForm(forms.ModelForm):
    system = forms.ChoiceField(
        label=_("Agenda system"),
        choices=lambda: [(key, system.name) for key, system in SYSTEMS.items()],
        widget=UnfoldAdminSelectWidget,
    )
    new_token = forms.CharField(
        label=_("Token"),
        required=False,
        widget=secret_input(),
        help_text=_("The system's master user releases it. It is never shown again: leave this empty to keep it."),
    )


def _is_being_read(connector: Connector) -> bool:
    return bool(connector.pk) and connector.enabled and vendor_of(connector) is not None


def _back() -> str:
    return admin_url(Connector, "changelist")


@admin.register(Connector)
class ConnectorAdmin(SingleRowAdmin):
    form = ConnectorForm
    fields = ["enabled", "system", "url", "new_token"]
    conditional_fields = {"url": f"system == '{OWN_SERVER}'", "new_token": f"system != '{OWN_SERVER}'"}
    change_form_template = "admin/scheduling/outside_agenda.html"

    def page_context(self, request: AdminRequest, row: Connector) -> dict[str, Any]:
        connector = Connector.objects.first()
        if not (connector and _is_being_read(connector)):
            return {}
        ahead = appointments_ahead().exclude(remote_id=NOT_THERE)
        only_here = [without_a_link(model).filter(active=True) for model in (Professional, Service, HealthPlan)]
        return {
            "connection": connector,
            "counts": [
                (model._meta.verbose_name_plural, RemoteRecord.objects.exclude(**{kind: None}).count())
                for model, kind in KINDS.items()
            ],
            "visits_there": ahead.exclude(remote_id="").count(),
            "visits_only_here": ahead.filter(remote_id="").count(),
            "only_here": [row.name for rows in only_here for row in rows[:NAMES_SHOWN]],
        }

    def save(self, request: AdminRequest, connector: Connector, form: forms.ModelForm | None) -> HttpResponse | None:
        secret = save_connector(connector, token=form.cleaned_data["new_token"] if form else "")
        return self.show_once(request, str(connector), {_("Signing secret"): secret}, _back()) if secret else None

    @button(
        _("Test it"),
        "network_check",
        shown_if=lambda connector: bool(connector.pk and (connector.token if vendor_of(connector) else connector.url)),
    )
    def test(self, request: AdminRequest, connector: Connector) -> None:
        agenda = RemoteAgenda(connector)
        service = next(iter(agenda.ids.of(list(bookable_services())).values()), None)
        if service is None:
            raise Refusal(_("First add a service and a professional who offers it."))
        times = agenda.find_times(Need(service), timezone.localdate(), timezone.localdate() + 14 * DAY)
        found = _("It answered. Free times for {service} in the next two weeks: {count}.")
        messages.success(request, str(format_lazy(found, service=service, count=len(list(times)))))

    @button(_("Bring everything over now"), "sync", shown_if=_is_being_read, done=_("It is being read."))
    def read(self, request: AdminRequest, connector: Connector) -> None:
        if not _is_being_read(connector):
            raise Refusal(_("This clinic has no outside agenda."))
        read_everything_again(connector)

    @button(
        _("Forget the token"),
        "link_off",
        shown_if=lambda connector: bool(connector.pk and connector.token),
        warning=_("The connection is switched off. Visits stay here, and are reminded without being checked there."),
    )
    def forget(self, request: AdminRequest, connector: Connector) -> None:
        forget_token()

    @button(
        _("Make a new secret"),
        "key",
        shown_if=lambda connector: bool(connector.pk) and connector.system == OWN_SERVER,
        warning=_("Bookings will fail until the other system has the new secret."),
    )
    def rotate(self, request: AdminRequest, connector: Connector) -> HttpResponse | None:
        connector.secret = ""
        return self.save(request, connector, None)
