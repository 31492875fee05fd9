"""Every account of the install, for the operator."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import update_session_auth_hash
from django.db import models
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from common.errors import Refusal
from tenants.accounts import two_factor
from tenants.accounts.roles import clinics_of
from tenants.accounts.staff import join_clinic, save_account
from tenants.admin.accounts.staff import PasswordForm
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.pages import AdminRequest, admin_url
from tenants.middleware import CLINIC_FIELD
from tenants.models import Membership, User
from tenants.scope import active_clinic


class AccountForm(PasswordForm):
    def account(self) -> User:
        return User(username=self.cleaned_data.get("username", ""))


@admin.register(User)
class UserAdmin(ServiceAdmin):
    needs_clinic = False
    form = AccountForm
    list_display = ["username", "first_name", "last_name", "is_active", "is_operator", "last_login"]
    list_filter = ["is_active"]
    search_fields = ["username", "first_name", "last_name", "email"]
    ordering = ["username"]
    fieldsets = [
        (None, {"fields": ["username", "new_password", "first_name", "last_name", "email"]}),
        (_("Access"), {"fields": ["is_active", "is_superuser", "clinics"]}),
    ]

    def lookup_allowed(self, lookup: str, value: str, request: AdminRequest) -> bool:
        return not lookup.startswith("password") and super().lookup_allowed(lookup, value, request)

    def get_readonly_fields(self, request: AdminRequest, obj: Any = None) -> list[str]:
        # An operator cannot demote or deactivate their own account, so the install always keeps an operator.
        return ["clinics", "is_active", "is_superuser"] if obj == request.user else ["clinics"]

    def formfield_for_dbfield(self, db_field: models.Field, request: AdminRequest, **kwargs: Any) -> Any:
        if db_field.name == "is_superuser":
            kwargs.update(label=_("Operator"), help_text=_("Runs this install, and may enter every clinic."))
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def save(self, request: AdminRequest, user: User, form: forms.ModelForm) -> None:
        save_account(user, password=form.cleaned_data["new_password"])
        if user == request.user:
            update_session_auth_hash(request, user)

    @button(_("Add to this clinic's staff"), "person_add", shown_if=lambda user: active_clinic() is not None)
    def join(self, request: AdminRequest, user: User) -> HttpResponse:
        if not request.POST.get(CLINIC_FIELD):
            raise Refusal(_("Enter a clinic first."))
        return redirect(admin_url(Membership, "change", join_clinic(user).pk))

    @button(
        _("Turn off two-factor log-in"),
        "lock_open",
        shown_if=two_factor.is_on,
        warning=_("The password alone will then open this account. Make sure of who is asking."),
        done=_("Two-factor log-in is off."),
    )
    def turn_off_two_factor(self, request: AdminRequest, user: User) -> None:
        if user == request.user:
            raise Refusal(_("Turn off your own under Two-factor log-in."))
        two_factor.turn_off(user)

    @admin.display(description=_("Operator"), boolean=True, ordering="is_superuser")
    def is_operator(self, user: User) -> bool:
        return user.is_superuser

    @admin.display(description=_("clinics"))
    def clinics(self, user: User) -> object:
        if user.pk is None:
            return "-"
        return _("All clinics") if user.is_superuser else ", ".join(map(str, clinics_of(user))) or "-"
