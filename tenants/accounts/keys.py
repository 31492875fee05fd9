"""API keys. Only a hash is stored; a key has 256 random bits, so a fast hash is enough."""

import secrets

from django.utils import timezone

from common.text import digest_of
from tenants.models import ApiKey, OperatorKey
from tenants.models.access import Key
from tenants.scope import all_clinics


def issue_key(key: Key) -> str:
    """Save a new key and return its secret, which cannot be read again."""
    secret = ("blo_" if isinstance(key, OperatorKey) else "blc_") + secrets.token_urlsafe(32)
    key.prefix, key.digest = secret[:10], digest_of(secret)
    key.save()
    return secret


def revoke_key(key: Key) -> None:
    key.revoked_at = key.revoked_at or timezone.now()
    key.save(update_fields=["revoked_at"])


def find_key(secret: str) -> ApiKey | None:
    with all_clinics():
        return ApiKey.objects.select_related("clinic").filter(digest=digest_of(secret), revoked_at=None).first()


def find_operator_key(secret: str) -> OperatorKey | None:
    return OperatorKey.objects.filter(digest=digest_of(secret), revoked_at=None).first()
