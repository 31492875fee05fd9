"""The grid of services and plans."""

import re
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from common.errors import Conflict, Refusal
from scheduling.admin.catalog.grid import Grid
from scheduling.catalog import coverage, coverage_edits
from scheduling.catalog.coverage import Cell
from scheduling.models import Coverage
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.buttons import STATE_PARAMETER
from tenants.admin.fields import TypedDecimalField
from tenants.admin.pages import AdminRequest, admin_url, render_page
from tenants.admin.repeats import is_repeat
from tenants.admin.stale import CHANGED_MEANWHILE

# The page sends only the boxes that its user changed, in one field: a field for each would pass Django's limit.
TICK = re.compile(r"(\d{1,18}):(\d{1,18}):([01])")


class BulkForm(forms.Form):
    ACTIONS = {
        "cover": _("Cover them"),
        "uncover": _("Do not cover them"),
        "price": _("Set what the patient pays"),
        "copy": _("Copy from another plan"),
        "reset": _("Remove the exceptions"),
    }
    action = forms.ChoiceField(choices=ACTIONS)
    plan = forms.TypedChoiceField(coerce=int)
    source = forms.TypedChoiceField(coerce=int, required=False, empty_value=None)
    price = TypedDecimalField(min_value=0, max_digits=9, decimal_places=2, required=False)

    def __init__(self, data: Any, plans: list[int]) -> None:
        super().__init__(data)
        self.fields["source"].choices = [(pk, pk) for pk in plans]  # type: ignore[attr-defined]
        self.fields["plan"].choices = [(pk, pk) for pk in [0, *plans]]  # type: ignore[attr-defined]


@admin.register(Coverage)
class CoverageAdmin(ListOnlyAdmin):
    fields = ["service", "plan", "price"]

    def extra_pages(self) -> list[URLPattern]:
        return [self.page_path("save/", "save", self._save)]

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        grid, may_change = Grid(request.GET), self.may(request, "change")
        actions = {key: label for key, label in BulkForm.ACTIONS.items() if grid.professional or key != "reset"}
        context = {"grid": grid, "groups": grid.groups(may_change=may_change), "may_change": may_change}
        return render_page(request, "admin/scheduling/coverage.html", title=_("Coverage"), actions=actions, **context)

    def _save(self, request: AdminRequest) -> HttpResponse:
        if not self.may(request, "change"):
            raise PermissionDenied
        if request.method != "POST":
            return HttpResponseNotAllowed(["POST"])
        try:
            with transaction.atomic():
                if is_repeat(request):
                    messages.info(request, _("This was sent twice, and done only once."))
                else:
                    coverage.lock_catalog()
                    count = self._change(request, Grid(request.GET))
                    messages.success(request, _("Saved. Cells changed: %(count)s.") % {"count": count})
        except Refusal as refusal:
            messages.error(request, str(refusal))
        return redirect(f"{admin_url(Coverage, 'changelist')}?{request.GET.urlencode()}")

    def _change(self, request: AdminRequest, grid: Grid) -> int:
        if not grid.is_as_asked:
            raise Conflict(CHANGED_MEANWHILE)
        if "action" in request.POST:
            return self._in_bulk(request, grid)
        ticks = TICK.findall(request.POST.get("ticks", ""))
        wanted = {Cell(int(service), int(plan)): is_on == "1" for service, plan, is_on in ticks}
        return coverage_edits.tick(wanted, grid.professional)

    def _in_bulk(self, request: AdminRequest, grid: Grid) -> int:
        if request.POST.get(STATE_PARAMETER) != grid.state:
            raise Conflict(CHANGED_MEANWHILE)
        every_plan = [plan.pk for plan in grid.plans]
        form = BulkForm(request.POST, every_plan)
        if not form.is_valid():
            raise Refusal(" ".join(str(text) for texts in form.errors.values() for text in texts))
        asked, person = form.cleaned_data, grid.professional
        action, plans = asked["action"], [asked["plan"]] if asked["plan"] else every_plan
        cells = [Cell(service.pk, plan) for service in grid.services for plan in plans]
        if action == "price":
            return coverage_edits.set_price(cells, asked["price"], person)
        if action == "copy":
            if asked["source"] is None:
                raise Refusal(_("Choose the plan to copy from."))
            return coverage_edits.copy_plan(asked["source"], cells, person)
        if person and not grid.is_narrowed:
            return coverage_edits.set_for_all_services(person, plans, {"cover": True, "uncover": False}.get(action))
        if action == "reset":
            return coverage_edits.remove_exceptions(cells, person) if person else 0
        return coverage_edits.tick(dict.fromkeys(cells, action == "cover"), person)
