from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from scheduling.admin.at_location import at_location, offered_at
from scheduling.admin.base import PackedCheckboxes
from scheduling.admin.catalog.booked import BookedAdmin
from scheduling.catalog import records
from scheduling.catalog.search import categories, matching
from scheduling.models import Professional, Service
from scheduling.wording import spoken_price
from tenants.accounts.roles import reach_of
from tenants.admin.lists import tag
from tenants.admin.pages import AdminRequest


class ServiceForm(forms.ModelForm):
    offered_by: "forms.ModelMultipleChoiceField[Professional]" = forms.ModelMultipleChoiceField(
        None,
        label=_("Offered by"),
        required=False,
        widget=PackedCheckboxes,
        help_text=_("Patients can book it only once someone offers it."),
    )
    linked = [["min_age", "max_age"]]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["offered_by"].queryset = Professional.objects.all()  # type: ignore[attr-defined]
        if self.instance.pk:
            self.initial["offered_by"] = list(self.instance.professionals.all())


class ByCategory(admin.SimpleListFilter):
    title = _("category")
    parameter_name = "category"

    def lookups(self, request: Any, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in categories()]

    def queryset(self, request: Any, queryset: QuerySet[Service]) -> QuerySet[Service]:
        return queryset.filter(category=self.value()) if self.value() else queryset


@admin.register(Service)
class ServicesAdmin(BookedAdmin):
    form = ServiceForm
    list_display = ["name", "category", "code", "duration_minutes", "cost", "providers", "is_bookable"]
    list_filter = [ByCategory, at_location(lambda location: Q(pk__in=offered_at(location)))]
    search_fields = ["name"]
    readonly_fields = ["providers", "is_bookable"]
    more_fieldsets = [
        (_("Finding it"), {"fields": ["category", "other_names", "code"]}),
        (_("First visit"), {"fields": ["first_visit_minutes", "first_visit_price"]}),
        (_("Booking"), {"fields": [("min_age", "max_age"), "step_minutes", "resources", "deposit", "intake"]}),
        (_("Kind of visit"), {"fields": ["is_return", "is_weekly", "is_remote"]}),
        (_("Before the visit"), {"fields": ["what_to_bring", "preparation", "preparation_hours"]}),
        (_("More"), {"fields": ["recall_months", "external_id"]}),
    ]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Service]:
        return super().get_queryset(request).prefetch_related("professionals")

    def get_search_results(self, request: AdminRequest, queryset: Any, search_term: str) -> tuple[Any, bool]:
        return matching(queryset, search_term), False

    def get_list_display(self, request: AdminRequest) -> list[str]:
        """Without the columns that this clinic leaves empty."""
        unused = [name for name in ("category", "code") if not Service.objects.exclude(**{name: ""}).exists()]
        return [name for name in super().get_list_display(request) if name not in unused]

    def usable(self, request: AdminRequest, names: list[str]) -> list[str]:
        """Someone with one agenda is not shown their colleagues."""
        has_one_agenda = reach_of(request.user).only_professional is not None
        return [name for name in super().usable(request, names) if not (has_one_agenda and name == "providers")]

    def get_fieldsets(self, request: AdminRequest, obj: Service | None = None) -> list[Any]:
        is_read_only = obj and not self.has_change_permission(request, obj)
        who = self.usable(request, ["providers", "is_bookable"]) if is_read_only else ["offered_by", "active"]
        return [(None, {"fields": ["name", "duration_minutes", "price", *who]}), *self.more_fieldsets]

    def save(self, request: AdminRequest, service: Service, form: forms.ModelForm) -> None:
        chosen = {name: list(form.cleaned_data[name]) for name in ("resources", "offered_by")}
        records.save_service(service, **chosen)
        self.warn_of_visits(request, service, form)
        if service.active and not any(person.active for person in chosen["offered_by"]):
            messages.warning(request, _("Nobody offers %(name)s yet, so it cannot be booked.") % {"name": service})

    @admin.display(description=_("Offered by"))
    def providers(self, service: Service) -> str:
        names = ", ".join(person.name for person in service.professionals.all() if person.active)
        return names or tag(_("Nobody"), "warn")

    @admin.display(description=_("can be booked"), boolean=True)
    def is_bookable(self, service: Service) -> bool:
        return service.active and any(person.active for person in service.professionals.all())

    @admin.display(description=_("price"), ordering="price")
    def cost(self, service: Service) -> str | None:
        return None if service.price is None else spoken_price(service.price)
