"""Whether the clinic may write first."""

from django.db import transaction
from django.utils import timezone

from channels_app.models import Contact, Lane, Message
from channels_app.outbox import withdraw


@transaction.atomic
def opt_out(contact: Contact) -> None:
    """Stop everything that the clinic initiates, queued messages included. The contact is still answered."""
    contact.update(opted_out_at=contact.opted_out_at or timezone.now())
    withdraw(Message.objects.filter(chat__contact=contact).exclude(lane=Lane.LIVE))


def opt_in(contact: Contact) -> None:
    contact.update(opted_out_at=None)
