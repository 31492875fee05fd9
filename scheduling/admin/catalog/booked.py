from django import forms
from django.contrib import messages
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from scheduling.admin.base import PlainAdmin
from scheduling.booking.absences import appointments_ahead
from scheduling.catalog import records
from scheduling.models import Appointment, Professional, Service
from tenants.admin.buttons import button
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest, admin_url


class BookedAdmin(PlainAdmin):
    """For what visits are booked with: a professional or a service."""

    def warn_of_visits(self, request: AdminRequest, row: Professional | Service, form: forms.ModelForm) -> None:
        if "active" not in form.changed_data or row.active:
            return
        kind = str(self.opts.model_name)
        if count := appointments_ahead().filter(**{kind: row}).count():
            text = _("%(name)s takes no new bookings, but these stay booked and get their reminders:") % {"name": row}
            url = f"{admin_url(Appointment, 'changelist')}?{kind}__id__exact={row.pk}"
            visits = ngettext("%(count)s visit to come", "%(count)s visits to come", count) % {"count": count}
            messages.warning(request, format_html("{} {}", text, link(url, visits)))

    @button(
        _("Remove"),
        "delete",
        verb="delete",
        shown_if=records.is_unused,
        warning=_("It has no visits. It is removed with its prices and settings, and this cannot be undone."),
        done=_("It was removed."),
    )
    def remove(self, request: AdminRequest, row: Professional | Service) -> None:
        records.remove_unused(row)
