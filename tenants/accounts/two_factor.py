"""Codes from an authenticator app (RFC 6238), and recovery codes for when the phone is lost."""

from hmac import compare_digest

import pyotp
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import get_random_string
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import digest_of
from tenants.accounts.attempts import CODES
from tenants.models import SecondFactor, User

RECOVERY_CODES = 10
# Recovery codes use this alphabet. Sixteen characters are 79 bits, so a fast hash is enough to store a code.
UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz23456789"


def is_on(user: User) -> bool:
    return SecondFactor.objects.filter(user=user).exists()


def turn_on(user: User, secret: str, code: str) -> list[str]:
    """`code` shows that the app holds `secret`. Return the recovery codes."""
    step = _step_of(secret, _plain(code))
    if step is None:
        raise _wrong_code()
    SecondFactor.objects.update_or_create(user=user, defaults={"secret": secret, "last_step": step})
    return new_recovery_codes(user)


def turn_off(user: User) -> None:
    SecondFactor.objects.filter(user=user).delete()
    CODES.clear(user.pk)


def new_recovery_codes(user: User) -> list[str]:
    codes = ["-".join(get_random_string(4, UNMISTAKABLE) for _part in range(4)) for _code in range(RECOVERY_CODES)]
    SecondFactor.objects.filter(user=user).update(recovery_digests=[digest_of(_plain(code)) for code in codes])
    return codes


def use_code(user: User, typed: str) -> None:
    """Accept the app's code or a recovery code, once."""
    CODES.spend(user.pk)
    code = _plain(typed)
    with transaction.atomic():
        factor = SecondFactor.objects.select_for_update().filter(user=user).first()
        if factor is None:
            raise _wrong_code()
        step = _step_of(factor.secret, code)
        if step is not None and step > factor.last_step:
            factor.last_step = step
        elif digest_of(code) in factor.recovery_digests:
            factor.recovery_digests.remove(digest_of(code))
        else:
            raise _wrong_code()
        factor.save()
    CODES.refund(user.pk)


def _step_of(secret: str, code: str) -> int | None:
    """The time step that `code` belongs to. One step of drift is allowed, for a phone whose clock is off."""
    app = pyotp.TOTP(secret)
    now = app.timecode(timezone.now())
    steps = (step for step in (now + 1, now, now - 1) if compare_digest(app.generate_otp(step).encode(), code.encode()))
    return next(steps, None)


def _plain(typed: str) -> str:
    return "".join(filter(str.isalnum, typed.lower()))


def _wrong_code() -> Refusal:
    return Refusal(_("This code is wrong, or was already used."), field="code")
