from typing import Any

from django import forms
from django.db import models
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from scheduling.catalog.records import remove_row, save_plain_row
from scheduling.models import Source
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.fields import switch_field
from tenants.admin.pages import AdminRequest


class PackedCheckboxes(UnfoldAdminCheckboxSelectMultipleWidget):
    """For rows of which there may be thousands. balcao/checkboxes.js sends their ids in one field."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.attrs["data-packed"] = True

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [pk for packed in data.getlist(name) for pk in packed.split(",")]


class PlainAdmin(ServiceAdmin):
    def save(self, request: AdminRequest, row: Any, form: forms.ModelForm) -> None:
        save_plain_row(row)

    def formfield_for_manytomany(self, db_field: models.Field, request: AdminRequest, **kwargs: Any) -> forms.Field:
        return super().formfield_for_manytomany(db_field, request, widget=PackedCheckboxes())


class RemovableAdmin(PlainAdmin):
    @button(_("Remove"), "delete", verb="delete", warning=_("Visits that are already booked stay as they are."))
    def remove(self, request: AdminRequest, row: Any) -> None:
        remove_row(row)


class DisplacingForm(forms.ModelForm):
    displace = switch_field(
        _("Tell the patients and offer them new times"),
        _("While this is off, saving only shows you who is affected. Patients are never told the reason."),
    )


def displace_by(form: forms.ModelForm) -> Source | None:
    return Source.STAFF if form.cleaned_data["displace"] else None
