"""Working hours one period at a time, which is how the rota is entered."""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import HttpResponse
from django.utils import timezone
from django.utils.functional import Promise
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from scheduling.admin.at_location import at_location, is_at
from scheduling.admin.base import PackedCheckboxes
from scheduling.catalog import hours
from scheduling.catalog.wording import describe_clocks, describe_days
from scheduling.models import Location, Service, WorkingHours
from scheduling.models.catalog import not_over
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.lists import Tabs
from tenants.admin.pages import AdminRequest

RULES = ["location", "payer", "capacity"]


class RotaOrUsual(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        usual = Q(repeat=WorkingHours.Repeat.WEEKLY, day=None, first_day=None, last_day=None, services=[])
        ahead = not_over(timezone.localdate())
        return {"rota": (_("Upcoming"), ahead & ~usual), "usual": (_("Usual week"), usual), "past": (_("Past"), ~ahead)}


class PeriodForm(forms.ModelForm):
    services = forms.TypedMultipleChoiceField(
        label=_("Only for"),
        coerce=int,
        required=False,
        widget=PackedCheckboxes,
        help_text=_("With none ticked, it is open to all of the professional's services."),
    )
    linked = [["start", "end"], ["weekday", "repeat", "first_day", "last_day"]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["services"].choices = list(Service.objects.values_list("pk", "name"))  # type: ignore[attr-defined]
        if "location" in self.fields and not self.instance.pk:  # or patients would not be told where to go
            self.fields["location"].required = Location.objects.count() > 1
        if "day" in self.fields:
            self.fields["day"].required = True


@admin.register(WorkingHours)
class RotaAdmin(ServiceAdmin):
    """The desk opens hours on a date. Hours that repeat are for those who may change the professional."""

    form = PeriodForm
    list_display = ["professional", "days", "clocks", "location", "kept_for"]
    list_filter = [RotaOrUsual, at_location(is_at), "professional"]
    list_select_related = ["professional", "location"]
    ordering = ["professional", "day", "weekday", "start"]
    list_before_template = "admin/scheduling/rota_heading.html"
    change_form_template = "admin/scheduling/rota.html"

    def get_changelist_instance(self, request: AdminRequest) -> Any:
        listing, names = super().get_changelist_instance(request), _service_names()
        for period in listing.result_list:
            period.service_names = names
        return listing

    def may_repeat(self, request: AdminRequest) -> bool:
        return request.user.has_perm("scheduling.change_professional")

    def has_change_permission(self, request: AdminRequest, obj: WorkingHours | None = None) -> bool:
        return self.may(request, "change") and (obj is None or obj.day is not None or self.may_repeat(request))

    def get_fields(self, request: AdminRequest, obj: WorkingHours | None = None) -> list[Any]:
        if obj and not self.has_change_permission(request, obj):
            return ["professional", "days", "clocks", *RULES, "kept_for"]
        is_dated = obj.day is not None if obj else "day" in request.GET or not self.may_repeat(request)
        days = ["day"] if is_dated else [("weekday", "repeat"), ("first_day", "last_day")]
        return ["professional", *days, ("start", "end"), *RULES, "services"]

    def get_readonly_fields(self, request: AdminRequest, obj: WorkingHours | None = None) -> list[str]:
        return ["days", "clocks", "kept_for", *(["professional"] if obj else [])]

    def save(self, request: AdminRequest, period: WorkingHours, form: forms.ModelForm) -> None:
        hours.save_period(period)

    def render_change_form(self, request: AdminRequest, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if "day" in context["adminform"].form.fields and kwargs["obj"] is None:
            context.update(title=_("Open extra hours"), opens_extra_hours=True)
        return super().render_change_form(request, context, **kwargs)

    @button(_("Remove"), "delete", verb="delete", warning=_("Patients will no longer be offered these hours."))
    def remove(self, request: AdminRequest, period: WorkingHours) -> None:
        if not self.has_change_permission(request, period):
            raise PermissionDenied
        hours.remove_period(period)

    @admin.display(description=_("when"))
    def days(self, period: WorkingHours) -> str:
        return describe_days(period)

    @admin.display(description=_("working hours"))
    def clocks(self, period: WorkingHours) -> str:
        return describe_clocks(period)

    @admin.display(description=_("Only for"))
    def kept_for(self, period: WorkingHours) -> str | None:
        names = getattr(period, "service_names", None) or _service_names()
        return Truncator(", ".join(sorted(names[pk] for pk in period.services if pk in names))).chars(120) or None


def _service_names() -> dict[int, str]:
    return dict(Service.objects.values_list("pk", "name"))
