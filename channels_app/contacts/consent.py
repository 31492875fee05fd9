"""Whether the clinic may write first. Each change is recorded with its time and source."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from channels_app.contacts.erased_opt_outs import forget_opt_out
from channels_app.models import ConsentChange, ConsentSource, Contact, Lane, Message, Origin
from channels_app.outbound.outbox import withdraw
from tenants.events.emitting import emit, utc
from tenants.models import User


@transaction.atomic
def opt_out(contact: Contact, source: ConsentSource, *, by: User | None = None, message: Message | None = None) -> bool:
    """Stop everything that the clinic initiates, queued messages included. The contact is still answered.

    Returns whether it changed anything.
    """
    # The sender holds a chat's lock while it reads consent, so no send begins after this commits.
    chats = list(contact.chats.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
    withdraw(Message.objects.filter(Q(lane__gte=Lane.REMINDER) | Q(origin=Origin.API), chat__in=chats))
    return _change(contact, ConsentChange(granted=False, source=source, by=by, message=message))


@transaction.atomic
def opt_in(contact: Contact, source: ConsentSource, *, by: User | None = None, message: Message | None = None) -> bool:
    forget_opt_out(contact.phone)
    return _change(contact, ConsentChange(granted=True, source=source, by=by, message=message))


def is_on_record(contact: Contact) -> bool:
    """Whether the contact has opted in, as opposed to never having opted out."""
    return contact.opted_out_at is None and contact.consent_changes.exists()


def _change(contact: Contact, change: ConsentChange) -> bool:
    contact.refresh_from_db(fields=["opted_out_at"], from_queryset=Contact.objects.select_for_update(no_key=True))
    if is_on_record(contact) if change.granted else contact.opted_out_at:
        return False
    change.contact = contact
    change.save()
    contact.update(opted_out_at=None if change.granted else timezone.now())
    if not contact.is_test:
        data = {"contact": contact.pk, "phone": contact.phone, "source": change.source, "at": utc(change.created_at)}
        heard_on = change.message.instance_id if change.message else None
        emit("contact.opted_in" if change.granted else "contact.opted_out", lambda: data, instance_id=heard_on)
    return True
