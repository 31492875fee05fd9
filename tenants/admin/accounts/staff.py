"""The clinic's staff. An owner makes new accounts, and never sees or picks an existing one."""

from typing import Any

from django import forms
from django.apps import apps
from django.contrib import admin, messages
from django.contrib.auth import password_validation, update_session_auth_hash
from django.contrib.auth.forms import UsernameField
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextInputWidget

from tenants.accounts.forms import NamesAnAccount
from tenants.accounts.staff import add_staff_member, change_role, remove_member, reset_password, unlink_phone
from tenants.admin.base import ServiceAdmin
from tenants.admin.buttons import button
from tenants.admin.fields import secret_input
from tenants.admin.pages import AdminRequest
from tenants.models import Membership, User


class PasswordForm(forms.ModelForm):
    new_password = forms.CharField(label=_("Password"), strip=False, widget=secret_input())

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
            self.fields["new_password"].required = False
            self.fields["new_password"].help_text = _("Leave this empty to keep the current one.")

    def account(self) -> User:
        """The account that gets the password, for the rule that a password must not resemble its name."""
        return self.instance.user

    def clean_new_password(self) -> str:
        password = self.cleaned_data["new_password"]
        if password:
            password_validation.validate_password(password, self.account())
        return password


def _agendas() -> list[tuple[Any, Any]]:
    # The model is looked up by name, because `tenants` may not import `scheduling`.
    return [("", "-"), *apps.get_model("scheduling", "Professional").objects.values_list("pk", "name")]


class MemberForm(PasswordForm):
    professional = forms.TypedChoiceField(
        label=_("Own agenda"),
        choices=_agendas,
        coerce=int,
        empty_value=None,
        required=False,
        widget=UnfoldAdminSelectWidget,
        help_text=_(
            "With the role Professional, they see only this agenda and its patients. "
            "With any other, it tells the staff assistant which visits are theirs."
        ),
    )


class NewMemberForm(NamesAnAccount, MemberForm):
    name = forms.CharField(label=_("Name"), max_length=150, widget=UnfoldAdminTextInputWidget)
    username = UsernameField(
        label=_("Username"), max_length=150, validators=[User.username_validator], widget=UnfoldAdminTextInputWidget
    )


@admin.register(Membership)
class StaffAdmin(ServiceAdmin):
    list_display = ["person", "login", "role", "whatsapp"]
    list_select_related = ["user", "phone__contact"]
    ordering = ["user__username"]
    add_fieldsets = [(None, {"fields": ["name", "username", "new_password", "role", "professional"]})]
    fields = ["login", "role", "professional", "new_password"]
    readonly_fields = ["login"]

    def get_form(self, request: AdminRequest, obj: Membership | None = None, **kwargs: Any) -> type[forms.ModelForm]:
        return super().get_form(request, obj, form=MemberForm if obj else NewMemberForm, **kwargs)

    def save(self, request: AdminRequest, member: Membership, form: Any) -> HttpResponse | None:
        password = form.cleaned_data["new_password"]
        if member.pk is None:
            added = add_staff_member(form.account(), password=password, role=member.role)
            reset_password(added, password)  # this records that an owner knows the password
            change_role(added, member.role, member.professional)
            member.pk = added.pk
            member.refresh_from_db()
            return None
        change_role(member, member.role, member.professional)
        if password:
            reset_password(member, password)
        if member.user == request.user:
            update_session_auth_hash(request, member.user)
            return redirect("admin:index")  # the user may have lost access to the staff list
        return None

    @button(
        _("Remove from the clinic"),
        "person_remove",
        verb="delete",
        warning=_("This person loses access to the clinic at once."),
        done=_("This person no longer has access."),
    )
    def remove(self, request: AdminRequest, member: Membership) -> HttpResponse | None:
        for consequence in remove_member(member):
            messages.warning(request, consequence)
        return redirect("admin:index") if member.user == request.user else None

    @button(
        _("Unlink the phone"),
        "phonelink_erase",
        shown_if=lambda member: hasattr(member, "phone"),
        done=_("That phone no longer reaches the staff assistant."),
    )
    def unlink(self, request: AdminRequest, member: Membership) -> None:
        unlink_phone(member)

    @admin.display(description=_("verified phone"))
    def whatsapp(self, member: Membership) -> str:
        return str(getattr(member, "phone", ""))

    @admin.display(description=_("name"))
    def person(self, member: Membership) -> str:
        return str(member.user)

    @admin.display(description=_("Username"))
    def login(self, member: Membership) -> str:
        return member.user.username
