"""API keys. Only a hash is stored; a key has 256 random bits, so a fast hash is enough."""

import secrets

from django.utils import timezone

from common.text import digest_of
from tenants.models import ApiKey
from tenants.scope import all_clinics


def issue_key(key: ApiKey) -> str:
    """Save a new key and return its secret, which cannot be read again."""
    secret = f"blc_{secrets.token_urlsafe(32)}"
    key.prefix, key.digest = secret[:10], digest_of(secret)
    key.save()
    return secret


def revoke_key(key: ApiKey) -> None:
    key.update(revoked_at=key.revoked_at or timezone.now())


def find_key(secret: str) -> ApiKey | None:
    with all_clinics():
        return ApiKey.objects.select_related("clinic").filter(digest=digest_of(secret), revoked_at=None).first()
