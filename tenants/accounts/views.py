"""The pages for someone who has not logged in."""

from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import path, reverse_lazy
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from tenants.accounts import forms, invitations, resets, two_factor
from tenants.accounts.attempts import PASSWORDS
from tenants.accounts.forms import showing_refusals
from tenants.admin.pages import render_page
from tenants.brand import current_brand
from tenants.middleware import SESSION_KEY
from tenants.models import SecondFactor, User

TEMPLATE = "admin/accounts/outside.html"
HALF_WAY = "awaiting_code"
SECONDS_FOR_CODE = 600


def _page(request: HttpRequest, title: str, **context: Any) -> TemplateResponse:
    return render_page(request, TEMPLATE, title=title, **context)


def _posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


class LogIn(auth_views.LoginView):
    form_class = forms.LoginForm
    template_name = "admin/login.html"

    def form_valid(self, form: Any) -> HttpResponse:
        user = form.get_user()
        if not two_factor.is_on(user):
            return super().form_valid(form)
        self.request.session.cycle_key()
        self.request.session[HALF_WAY] = {
            "user": user.pk,
            "password": user.get_session_auth_hash(),
            "until": timezone.now().timestamp() + SECONDS_FOR_CODE,
            "next": self.get_success_url(),
        }
        return redirect("login_code")


def login_code(request: HttpRequest) -> HttpResponse:
    waiting = request.session.get(HALF_WAY, {})
    user = User.objects.filter(pk=waiting.get("user", 0), is_active=True).first()
    if not user or waiting["until"] < timezone.now().timestamp() or waiting["password"] != user.get_session_auth_hash():
        return redirect("admin:login")
    form = forms.CodeForm(_posted(request))
    form.fields["code"].widget.attrs["autofocus"] = True
    if form.is_valid():
        with showing_refusals(form):
            two_factor.use_code(user, form.cleaned_data["code"])
            del request.session[HALF_WAY]
            auth.login(request, user)
            if len(SecondFactor.objects.get(user=user).recovery_digests) <= 2:
                messages.warning(request, _("You have few recovery codes left. Make new ones under Two-factor log-in."))
            return redirect(waiting["next"])
    advice = _("Type the code from your authenticator app, or one of your recovery codes.")
    return _page(request, _("Two-factor log-in"), advice=advice, form=form, action=_("Log in"))


def forgotten_password(request: HttpRequest) -> HttpResponse:
    title = _("Forgotten password")
    if not settings.EMAIL_IS_SET_UP:
        advice = _(
            "This install sends no e-mail. Ask the clinic's owner, or whoever runs %(brand)s, for a new password."
        )
        return _page(request, title, advice=advice % {"brand": current_brand().name})
    form = forms.ForgottenForm(_posted(request))
    if form.is_valid():
        with showing_refusals(form):
            resets.ask_for_reset(form.cleaned_data["who"], request)
            advice = _(
                "If that account has an e-mail address, a link is on its way. If none comes, ask the clinic's owner."
            )
            return _page(request, title, advice=advice)
    return _page(request, title, form=form, action=_("Send me a link"))


class NewPassword(auth_views.PasswordResetConfirmView):
    """Setting a new password logs nobody in, so the second factor is still asked for."""

    form_class = forms.NewPasswordForm
    success_url = reverse_lazy("admin:login")
    title = gettext_lazy("Choose a new password")

    def form_valid(self, form: Any) -> HttpResponse:
        PASSWORDS.clear(form.user.username)
        messages.success(self.request, _("Your password was changed. Log in with it."))
        return super().form_valid(form)

    def render_to_response(self, context: dict[str, Any], **kwargs: Any) -> HttpResponse:
        if not context["validlink"]:
            return _page(self.request, _("This link is no longer valid"), advice=_("Ask for a new one."))
        return _page(self.request, str(self.title), form=context["form"], action=_("Save"))


def invitation(request: HttpRequest, token: str) -> HttpResponse:
    found = invitations.find_invitation(token)
    if found is None:
        return _page(request, _("This invitation is no longer valid"), advice=_("Ask for a new one."))
    if found.clinic.suspended:
        advice = _("The clinic is suspended for now. Keep this link, and open it again when the clinic is back.")
        return _page(request, _("This invitation is on hold"), advice=advice)
    known = request.user if isinstance(request.user, User) else None
    form: Any = (forms.Styled if known else forms.NewAccountForm)(_posted(request))
    if form.is_valid():
        with showing_refusals(form):
            user = known or form.account()
            invitations.accept(found, user, password=form.cleaned_data.get("password", ""))
            if known is None:
                auth.login(request, user)
            elif not user.email:
                messages.warning(request, _("Set your address under My e-mail, in case you forget your password."))
            request.session[SESSION_KEY] = found.clinic_id
            return redirect("admin:index")
    return _page(
        request,
        _("Join %(clinic)s on %(brand)s") % {"clinic": found.clinic, "brand": current_brand().name},
        advice=_("Your role: %(role)s.") % {"role": found.get_role_display()},
        form=form,
        action=_("Join as %(username)s") % {"username": known.username} if known else _("Create my account"),
        offers_login=known is None,
    )


urlpatterns = [
    path(route, never_cache(sensitive_post_parameters()(view)), name=name)
    for route, view, name in [
        ("code/", login_code, "login_code"),
        ("forgotten/", forgotten_password, "admin_password_reset"),  # the name that the log-in page looks for
        ("password/<uidb64>/<token>/", NewPassword.as_view(), "new_password"),
        ("invitation/<slug:token>/", invitation, "invitation"),
    ]
]
