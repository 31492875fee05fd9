"""Puts each admin request in the scope of one clinic that its user may enter."""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from tenants.accounts import two_factor
from tenants.accounts.acting import acting_as
from tenants.accounts.roles import clinics_of
from tenants.models import Clinic, User
from tenants.scope import clinic_scope

# Forms and live updates name the clinic that their page was made for, since another tab may have switched.
CLINIC_FIELD = "_clinic"
SESSION_KEY = "clinic"
WITH_NO_SECOND_FACTOR = ["admin:two_factor", "admin:logout", "admin:jsi18n"]


class AdminClinicMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _is_for_admin(request):
            return self.get_response(request)
        if not isinstance(request.user, User):
            # Reload the whole page when logged out, or a live update would paste the log-in page into the open one.
            return _reload() if _is_live_update(request) else self.get_response(request)

        named = request.POST.get(CLINIC_FIELD) or request.GET.get(CLINIC_FIELD)
        clinic = _named_clinic(request.user, named) if named else _last_clinic(request, request.user)
        if clinic is None and _is_live_update(request):  # they were taken off the staff with the page open
            return _reload()
        if clinic is None:
            return _forbidden(request).render() if named else self.get_response(request)
        if settings.LANGUAGE_COOKIE_NAME not in request.COOKIES:
            translation.activate(clinic.language)
        if clinic.requires_two_factor and not two_factor.is_on(request.user):
            return _reload() if _is_live_update(request) else self._to_two_factor(request)
        # A TemplateResponse is rendered inside `get_response`, so its template also runs in the clinic's scope.
        with clinic_scope(clinic), acting_as(request.user):
            response = self.get_response(request)
        if named and request.method == "POST" and response.status_code == HTTPStatus.FOUND:
            request.session[SESSION_KEY] = clinic.pk  # the next page shows the clinic that was written to
        return response

    def _to_two_factor(self, request: HttpRequest) -> HttpResponse:
        """Only their own account's pages open, and with no clinic in scope, so that these show nothing of it."""
        if request.path in map(reverse, WITH_NO_SECOND_FACTOR):
            return self.get_response(request)
        messages.warning(request, _("This clinic requires two-factor log-in. Set it up to go on."))
        return redirect("admin:two_factor")

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if _is_for_admin(request) and request.user.is_authenticated:
            if isinstance(error, PermissionDenied):
                return _forbidden(request)
            if isinstance(error, Http404):
                advice = _("It may have been removed, or belong to another clinic.")
                return _notice(request, _("This page does not exist"), advice, HTTPStatus.NOT_FOUND)
        return None


def _is_for_admin(request: HttpRequest) -> bool:
    return request.path.startswith(reverse("admin:index"))


def _is_live_update(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers


def _reload() -> HttpResponse:
    return HttpResponse(headers={"HX-Refresh": "true"})


def _named_clinic(user: User, named: str) -> Clinic | None:
    try:
        return clinics_of(user).filter(pk=int(named)).first()
    except ValueError:
        return None


def _last_clinic(request: HttpRequest, user: User) -> Clinic | None:
    clinics = clinics_of(user)
    return clinics.filter(pk=request.session.get(SESSION_KEY, 0)).first() or clinics.order_by("pk").first()


def _forbidden(request: HttpRequest) -> TemplateResponse:
    advice = _("Nothing was changed. If you need this, ask the clinic's owner.")
    return _notice(request, _("You do not have access to this"), advice, HTTPStatus.FORBIDDEN)


def _notice(request: HttpRequest, title: str, advice: str, status: int) -> TemplateResponse:
    context = {**admin.site.each_context(request), "title": title, "advice": advice}
    return TemplateResponse(request, "admin/notice.html", context, status=status)
