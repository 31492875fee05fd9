"""The list of what patients answered after their visits."""

from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Avg, Count, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils import formats, timezone
from django.utils.functional import Promise
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from scheduling.models import Appointment, Policy, Rating
from tenants.admin.base import ListOnlyAdmin
from tenants.admin.lists import Tabs, lines, tag
from tenants.admin.pages import AdminRequest, admin_url

AVERAGED_OVER = timedelta(days=90)


class AllOrLow(Tabs):
    def tabs(self) -> dict[str, tuple[str | Promise, Q]]:
        return {"all": (_("All"), Q()), "low": (_("Low scores"), Q(is_low=True))}


@admin.register(Rating)
class RatingAdmin(ListOnlyAdmin):
    list_display = ["patient", "given", "words", "visit", "answered_at"]
    list_filter = [AllOrLow]
    list_before_template = "admin/reaching_out/above_scores.html"
    ordering = ["-answered_at"]

    def get_queryset(self, request: AdminRequest) -> QuerySet[Rating]:
        answered = super().get_queryset(request).filter(answered_at__isnull=False)
        return answered.select_related("appointment__patient", "appointment__professional", "answer")

    def changelist_view(self, request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        recent = self.get_queryset(request).filter(answered_at__gt=timezone.now() - AVERAGED_OVER)
        summary = recent.aggregate(average=Avg("score"), count=Count("score"))
        return super().changelist_view(request, {**summary, "is_asking": Policy.current().asks_for_rating})

    def change_view(self, request: AdminRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method == "POST":
            raise PermissionDenied
        return redirect(admin_url(Appointment, "change", self.row_or_404(request, object_id).appointment_id))

    @admin.display(description=_("patient"))
    def patient(self, rating: Rating) -> str:
        return str(rating.appointment.patient)

    @admin.display(description=_("score"), ordering="score")
    def given(self, rating: Rating) -> str:
        return tag(_("In words") if rating.score is None else str(rating.score), "bad" if rating.is_low else "good")

    @admin.display(description=_("what they wrote"))
    def words(self, rating: Rating) -> str:
        return Truncator(rating.comment).chars(160)

    @admin.display(description=_("appointment"))
    def visit(self, rating: Rating) -> str:
        return lines(
            rating.appointment.professional, formats.localize(timezone.localdate(rating.appointment.starts_at))
        )
