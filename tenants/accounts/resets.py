"""Links to choose a new password. Neither the answer nor its timing tells whether an account exists."""

from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.db.models import Q
from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from common.wakeups import wake
from tenants.accounts.attempts import RESETS
from tenants.accounts.mail import mail
from tenants.brand import current_brand
from tenants.models import User


def ask_for_reset(who: str, request: HttpRequest) -> None:
    """`who` is a username or an e-mail address."""
    RESETS.spend(who, request)
    language = translation.get_language()
    accounts = User.objects.filter(Q(username__iexact=who) | Q(email__iexact=who), is_active=True).exclude(email="")
    for pk in accounts.order_by("pk").values_list("pk", flat=True)[:10]:
        wake("tenants.tasks.mail_reset_link", pk, language)


def mail_link(user_id: int, language: str) -> None:
    user = User.objects.get(pk=user_id)
    parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    link = settings.PUBLIC_BASE_URL + reverse("new_password", args=parts)
    with translation.override(language):
        text = _(
            "To choose a new password for the account %(username)s, open this link within an hour:\n\n%(link)s\n\n"
            "If you did not ask for this, ignore this message."
        )
        subject = _("A new password for %(brand)s") % {"brand": current_brand().name}
        mail(user.email, subject, text % {"username": user.username, "link": link})
