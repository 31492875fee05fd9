"""The admin site: the pages that belong to no model, and the clinic that frames every page."""

from collections.abc import Callable
from typing import Any

from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from unfold.sites import UnfoldAdminSite

from tenants.accounts.roles import clinics_of
from tenants.models import User
from tenants.scope import active_clinic

CLINICS_IN_SWITCHER = 12
_added_pages: list[tuple[str, Callable[..., HttpResponse], Callable[..., bool], str]] = []


def add_page(route: str, view: Callable[..., HttpResponse], may_open: Callable[..., bool], *, name: str) -> None:
    """For an app above this one, which the site cannot import."""
    _added_pages.append((route, view, may_open, name))


@require_POST
def switch_clinic(request: HttpRequest) -> HttpResponse:
    """The middleware does the work: it remembers the clinic that a form names."""
    return redirect("admin:index")


class Autocomplete(AutocompleteJsonView):
    model_admin: Any

    def serialize_result(self, obj: Model, to_field_name: str) -> dict[str, str]:
        return {**super().serialize_result(obj, to_field_name), "text": self.model_admin.choice_label(obj)}


class BalcaoAdminSite(UnfoldAdminSite):
    def extra_urls(self) -> list[URLPattern]:
        # Imported late: the apps' admin packages need this site to exist.
        from agents.admin import try_it
        from agents.drafts import page as drafts
        from agents.staff import page as staff
        from dashboard import checklist, held_notices, settings_page, today
        from dashboard.reports import page as reports
        from tenants.accounts import own_pages
        from tenants.admin.pages import guarded

        return [
            path("", self.admin_view(today.today), name="index"),
            path("today/live/", guarded(self.admin_view(today.live), lambda request: True), name="today_live"),
            path("account/email/", self.admin_view(own_pages.email_page), name="own_email"),
            path("account/two-factor/", self.admin_view(own_pages.two_factor_page), name="two_factor"),
            path("switch-clinic/", self.admin_view(switch_clinic), name="switch_clinic"),
            path(
                "release-notices/",
                guarded(self.admin_view(held_notices.release), lambda request: held_notices.may_release(request.user)),
                name="release_notices",
            ),
            path("drafts/<int:pk>/", guarded(self.admin_view(drafts.draft), drafts.may_draft), name="draft"),
            path("reports/", guarded(self.admin_view(reports.page), reports.may_read), name="reports"),
            path("settings/", guarded(self.admin_view(settings_page.page), lambda request: True), name="settings"),
            path("setup/", guarded(self.admin_view(checklist.page), checklist.may_set_up), name="setup"),
            *(path(route, guarded(self.admin_view(view), may), name=name) for route, view, may, name in _added_pages),
            *(
                path(route, guarded(self.admin_view(view), try_it.may_try), name=name)
                for route, view, name in [
                    ("try-it/", try_it.CHAT.page, "try_it"),
                    ("try-it/live/", try_it.CHAT.live, "try_it_live"),
                    ("try-it/clear/", try_it.clear, "try_it_clear"),
                    ("try-it/start-over/", try_it.start_over, "try_it_start_over"),
                ]
            ),
            *(
                path(route, guarded(self.admin_view(view), staff.may_ask), name=name)
                for route, view, name in staff.PAGES
            ),
        ]

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponseBase:
        from tenants.accounts.views import LogIn

        if request.method == "GET" and self.has_permission(request):
            return redirect("admin:index")
        context = {**self.each_context(request), "title": _("Log in"), "app_path": request.get_full_path()}
        return LogIn.as_view(extra_context={**context, "username": request.user.get_username()})(request)

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        from dashboard.held_notices import may_release

        context, clinic = super().each_context(request), active_clinic()
        if clinic is not None and isinstance(request.user, User):
            others = list(clinics_of(request.user).exclude(pk=clinic.pk)[:CLINICS_IN_SWITCHER])
            context.update(
                clinic=clinic, site_header=clinic.name, site_subheader=context["site_title"], site_dropdown=others
            )
            context["may_release_notices"] = clinic.notices_held_since and may_release(request.user)
        return context

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        return []  # Django builds it for every page, and our own sidebar takes its place

    def autocomplete_view(self, request: HttpRequest) -> HttpResponseBase:
        return Autocomplete.as_view(admin_site=self)(request)

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect("admin:index")

    def search(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        raise Http404  # unfold caches its results by user, and they would outlive a switch of clinic
