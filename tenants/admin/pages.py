"""What every admin view shares: the guard in front of it, and the frame around it."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse

from common.errors import Refusal
from tenants.middleware import CLINIC_FIELD
from tenants.models import User
from tenants.scope import active_clinic

View = Callable[..., HttpResponse]


class AdminRequest(HttpRequest):
    user: User
    # Set while a form is shown again with a service's refusal.
    refusal: Refusal
    # Set when saving a form leads somewhere other than back to the list.
    answer: HttpResponse | None
    was_saved: bool


def guarded(view: View, allows: Callable[[AdminRequest], bool], *, needs_clinic: bool = True) -> View:
    """Refuse before `view` looks anything up. Logging in is left to the admin site's own wrapper, inside it."""

    @wraps(view)
    def guard(request: AdminRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if admin.site.has_permission(request):
            if needs_clinic and active_clinic() is None:
                return redirect("admin:index")
            names_no_clinic = needs_clinic and request.method == "POST" and not request.POST.get(CLINIC_FIELD)
            if names_no_clinic or not allows(request):
                raise PermissionDenied
        return view(request, *args, **kwargs)

    return guard


def render_page(request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
    return TemplateResponse(request, template, {**admin.site.each_context(request), **context})


def admin_url(model: Model | type[Model], page: str, *args: object) -> str:
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{page}", args=args)
