"""What each person sets for their own account, whatever their role."""

import pyotp
import segno
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from tenants.accounts import forms, two_factor
from tenants.accounts.staff import change_own_email
from tenants.admin.pages import AdminRequest, render_page
from tenants.brand import current_brand
from tenants.models import SecondFactor

OFFERED_SECRET = "offered_secret"


def email_page(request: AdminRequest) -> HttpResponse:
    form = forms.EmailForm(request, request.POST or None, initial={"email": request.user.email})
    if form.is_valid():
        change_own_email(request.user, form.cleaned_data["email"])
        messages.success(request, _("Saved."))
        return redirect("admin:own_email")
    return render_page(request, "admin/accounts/email.html", title=_("My e-mail"), form=form)


def two_factor_page(request: AdminRequest) -> HttpResponse:
    user, form = request.user, forms.TwoFactorForm(request, request.POST or None)
    factor = SecondFactor.objects.filter(user=user).first()
    secret = "" if factor else request.session.setdefault(OFFERED_SECRET, pyotp.random_base32())
    if form.is_valid():
        with forms.showing_refusals(form):
            if factor is None:
                codes = two_factor.turn_on(user, secret, form.cleaned_data["code"])
                del request.session[OFFERED_SECRET]
                return _recovery_codes(request, codes)
            two_factor.use_code(user, form.cleaned_data["code"])
            if "turn_off" not in request.POST:
                return _recovery_codes(request, two_factor.new_recovery_codes(user))
            two_factor.turn_off(user)
            messages.success(request, _("Two-factor log-in is off."))
            return redirect("admin:two_factor")
    context = {"title": _("Two-factor log-in"), "form": form, "factor": factor}
    if factor is None:
        link = pyotp.TOTP(secret).provisioning_uri(user.username, issuer_name=current_brand().name)
        context.update(secret=secret, link=link, qr_code=segno.make(link).svg_data_uri(scale=5, light="white"))
    return render_page(request, "admin/accounts/two_factor.html", **context)


def _recovery_codes(request: AdminRequest, codes: list[str]) -> HttpResponse:
    return render_page(request, "admin/accounts/recovery_codes.html", title=_("Recovery codes"), codes=codes)
