"""Limits on guessing. An attempt is counted before it is judged, so that parallel guesses gain nothing."""

from dataclasses import dataclass
from datetime import timedelta
from ipaddress import ip_address, ip_network
from math import ceil

from django.db import transaction
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from common.errors import Refusal
from tenants.models import AttemptCount


class TooManyAttempts(Refusal):
    code = "rate_limited"
    status = 429


def _try_again_in(wait: timedelta) -> str:
    minutes = ceil(wait / timedelta(minutes=1))
    if minutes > 90:
        return _("Too many attempts. Try again in %(hours)s hours.") % {"hours": ceil(minutes / 60)}
    return _("Too many attempts. Try again in %(minutes)s min.") % {"minutes": minutes}


@dataclass(frozen=True)
class Limit:
    name: str
    window: timedelta
    # `per_pair`, one subject from one address, is the tightest limit: a stranger then cannot easily lock the owner out.
    per_pair: int
    per_subject: int
    per_address: int

    def spend(self, subject: object, request: HttpRequest | None = None) -> None:
        now = timezone.now()
        with transaction.atomic():
            for key, allowed in self._keys(subject, request).items():
                fresh = {"count": 0, "until": now + self.window}
                row, _made = AttemptCount.objects.select_for_update().get_or_create(key=key, defaults=fresh)
                if row.until <= now:
                    row.count, row.until = 0, now + self.window
                if row.count >= allowed:
                    raise TooManyAttempts(_try_again_in(row.until - now))
                row.count += 1
                row.save()

    def refund(self, subject: object, request: HttpRequest | None = None) -> None:
        """Take a successful attempt off the count: only wrong guesses are limited."""
        for key in self._keys(subject, request):
            AttemptCount.objects.filter(key=key, count__gt=0).update(count=F("count") - 1)

    def clear(self, subject: object) -> None:
        AttemptCount.objects.filter(key__startswith=self._key(subject)).delete()

    def _key(self, subject: object) -> str:
        # The subject is hashed, since people type passwords in the username's field.
        return f"{self.name}:{salted_hmac('attempts', str(subject).casefold(), algorithm='sha256').hexdigest()}"

    def _keys(self, subject: object, request: HttpRequest | None) -> dict[str, int]:
        own, address = self._key(subject), public_address(request)
        shared = {f"{self.name}@{address}": self.per_address} if address else {}
        return {**shared, own: self.per_subject, f"{own}@{address}": self.per_pair}


PASSWORDS = Limit("password", timedelta(minutes=15), per_pair=10, per_subject=50, per_address=100)
CODES = Limit("code", timedelta(minutes=15), per_pair=5, per_subject=5, per_address=100)
RESETS = Limit("reset", timedelta(hours=1), per_pair=3, per_subject=5, per_address=20)
INVITATIONS = Limit("invitation", timedelta(hours=1), per_pair=30, per_subject=30, per_address=30)


def public_address(request: HttpRequest | None) -> str:
    """The visitor's IP address, or "" if it is private: a private address is a proxy's, which everyone shares."""
    try:
        address = ip_address(request.META.get("REMOTE_ADDR", "") if request else "")
    except ValueError:
        return ""
    address = getattr(address, "ipv4_mapped", None) or address
    if not address.is_global:
        return ""
    return str(ip_network((address, 64), strict=False) if address.version == 6 else address)


def forget_old_attempts() -> None:
    AttemptCount.objects.filter(until__lt=timezone.now()).delete()
