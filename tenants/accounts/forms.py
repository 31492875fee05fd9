from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import SetPasswordForm, UsernameField
from django.utils.translation import gettext_lazy as _
from unfold.forms import AuthenticationForm
from unfold.widgets import INPUT_CLASSES

from common.errors import Refusal
from tenants.accounts.attempts import PASSWORDS, TooManyAttempts
from tenants.models import User


@contextmanager
def showing_refusals(form: forms.BaseForm) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        form.add_error(refusal.field if refusal.field in form.fields else None, str(refusal))


def password_field(label: Any, autocomplete: str) -> forms.CharField:
    return forms.CharField(label=label, strip=False, widget=forms.PasswordInput({"autocomplete": autocomplete}))


def code_field() -> forms.CharField:
    widget = forms.TextInput({"autocomplete": "one-time-code", "autocapitalize": "none", "spellcheck": "false"})
    return forms.CharField(label=_("Code"), max_length=40, widget=widget)


class Styled(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            field.widget.attrs["class"] = " ".join(INPUT_CLASSES)


class LoginForm(AuthenticationForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = _("Username or e-mail")

    def clean_username(self) -> str:
        """The one account that the text names. Guesses then count against it, however it was named."""
        typed = self.cleaned_data["username"]
        for match in ("username", "username__iexact", "email__iexact"):
            if found := User.objects.filter(is_active=True, **{match: typed})[:2]:
                return found[0].username if len(found) == 1 else typed
        return typed

    def clean(self) -> dict[str, Any]:
        username = self.cleaned_data.get("username")
        if not (username and self.cleaned_data.get("password")):
            return self.cleaned_data
        try:
            PASSWORDS.spend(username, self.request)
        except TooManyAttempts as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        values = super().clean()
        PASSWORDS.refund(username, self.request)
        return values


class CodeForm(Styled):
    code = code_field()


class ForgottenForm(Styled):
    who = forms.CharField(
        label=_("Username or e-mail"), max_length=254, widget=forms.TextInput({"autocapitalize": "none"})
    )


class NewPasswordForm(Styled, SetPasswordForm):
    pass


class NamesAnAccount(forms.BaseForm):
    """For a form with a `name` and a `username`."""

    def account(self) -> User:
        first, _space, last = self.cleaned_data.get("name", "").partition(" ")
        return User(username=self.cleaned_data.get("username", ""), first_name=first, last_name=last)

    def clean_username(self) -> str:
        if User.objects.filter(username__iexact=self.cleaned_data["username"]).exists():
            raise forms.ValidationError(_("This username is not available. Choose another."))
        return self.cleaned_data["username"]


class NewAccountForm(NamesAnAccount, Styled):
    name = forms.CharField(label=_("Name"), max_length=150, widget=forms.TextInput({"autocomplete": "name"}))
    username = UsernameField(label=_("Username"), max_length=150, validators=[User.username_validator])
    password = password_field(_("Password"), "new-password")

    def clean_password(self) -> str:
        password_validation.validate_password(self.cleaned_data["password"], self.account())
        return self.cleaned_data["password"]


class Confirmed(Styled):
    """Asks for the password again, since an open browser is not proof enough for these changes."""

    password = password_field(_("Your password"), "current-password")

    def __init__(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.request = request

    def clean_password(self) -> None:
        with showing_refusals(self):
            PASSWORDS.spend(self.request.user.username, self.request)
            if not self.request.user.check_password(self.cleaned_data["password"]):
                raise forms.ValidationError(_("This password is wrong."))
            PASSWORDS.refund(self.request.user.username, self.request)


class EmailForm(Confirmed):
    email = forms.EmailField(
        label=_("E-mail"), required=False, max_length=254, help_text=_("Gets the link if you forget your password.")
    )
    field_order = ["email", "password"]


class TwoFactorForm(Confirmed):
    code = code_field()
