"""Locations, rooms and equipment."""

from typing import Any

from django import forms
from django.contrib import admin
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextInputWidget

from common.errors import Refusal
from common.maps import coordinates_in, map_link
from scheduling.admin.at_location import at_location, is_at
from scheduling.admin.base import PlainAdmin, RemovableAdmin
from scheduling.catalog import records
from scheduling.models import Location, Resource
from tenants.admin.lists import link
from tenants.admin.pages import AdminRequest


class LocationForm(forms.ModelForm):
    pin = forms.CharField(
        label=_("Place on the map"),
        required=False,
        max_length=2000,
        widget=UnfoldAdminTextInputWidget,
        help_text=_("Paste a maps link, or coordinates such as -22.9056, -47.0608. Patients can then be sent the pin."),
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.latitude is not None:
            self.initial["pin"] = f"{self.instance.latitude:.6f}, {self.instance.longitude:.6f}"

    def clean_pin(self) -> tuple[float | None, float | None]:
        try:
            return coordinates_in(self.cleaned_data["pin"]) if self.cleaned_data["pin"] else (None, None)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


@admin.register(Location)
class LocationAdmin(RemovableAdmin):
    form = LocationForm
    list_display = ["name", "address", "on_the_map"]
    readonly_fields = ["on_the_map"]

    def get_fields(self, request: AdminRequest, obj: Location | None = None) -> list[str]:
        return ["name", "address", "pin" if self.has_change_permission(request) else "on_the_map"]

    def save(self, request: AdminRequest, location: Location, form: forms.ModelForm) -> None:
        if "pin" in form.changed_data:
            location.latitude, location.longitude = form.cleaned_data["pin"]
        records.save_location(location)

    @admin.display(description=_("Place on the map"))
    def on_the_map(self, location: Location) -> str | None:
        if location.latitude is None or location.longitude is None:
            return None
        return link(map_link(location.latitude, location.longitude), _("Check on the map"))


@admin.register(Resource)
class ResourceAdmin(PlainAdmin):
    list_display = fields = ["name", "kind", "location", "cleaning_minutes", "active"]
    list_select_related = ["location"]
    list_filter = [at_location(is_at)]
