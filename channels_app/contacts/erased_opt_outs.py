"""An opt-out that outlives its erased contact, as a keyed hash of the phone and for that purpose alone."""

import hmac
import secrets
from collections.abc import Collection
from datetime import datetime

from django.db.models import QuerySet

from channels_app.models import Contact, ErasedOptOut
from common.phones import keys_of
from tenants.models.compiled import compiled


@compiled
def _in_order() -> QuerySet[ErasedOptOut]:
    return ErasedOptOut.objects.order_by("pk")


def _digest(key: str, phone: str) -> str:
    return hmac.new(key.encode(), min(keys_of(phone)).encode(), "sha256").hexdigest()


def keep_opt_out(contact: Contact) -> None:
    """Call this as the contact is erased. All of a clinic's rows share one key."""
    if contact.opted_out_at and contact.phone:
        first = _in_order().first()
        key = first.key if first else secrets.token_hex(32)
        facts = {"key": key, "opted_out_at": contact.opted_out_at}
        ErasedOptOut.objects.get_or_create(digest=_digest(key, contact.phone), defaults=facts)


def earlier_opt_outs(phones: Collection[str]) -> dict[str, datetime]:
    """When each of these phones opted out, if it did before it was erased. A new contact starts from that."""
    first = _in_order().first() if any(phones) else None
    if first is None:
        return {}
    by_digest = {_digest(first.key, phone): phone for phone in phones}
    found = ErasedOptOut.objects.filter(digest__in=by_digest).values_list("digest", "opted_out_at")
    return {by_digest[digest]: moment for digest, moment in found}


def forget_opt_out(phone: str) -> None:
    if phone and (first := _in_order().first()):
        ErasedOptOut.objects.filter(digest=_digest(first.key, phone)).delete()
