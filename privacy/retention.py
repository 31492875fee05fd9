"""Deleting what a clinic no longer keeps, and deleting a clinic."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from agents.reselling.usage import count_usage
from agents.voice.models import PhoneCall
from channels_app.models import Chat, Instance, Media, Message, Note
from common.locks import lock_rows
from privacy.models import AuditEntry, Retention
from scheduling.calendars.account import disconnect
from scheduling.models import Appointment, Broadcast, GoogleAccount, Professional, Recipient, Resource
from tenants.models import AttentionItem, Change, Membership, User
from tenants.scope import all_clinics, current_clinic

BATCH = 500


def delete_expired() -> None:
    count_usage()
    periods = Retention.objects.first() or Retention()
    # What is still to be read, sent or answered stays, however old.
    expiring: list[tuple[int | None, QuerySet[Any], str]] = [
        (periods.file_days, Media.objects.filter(due_at=None, message__due_at=None), "message__created_at"),
        (periods.message_days, Message.objects.filter(due_at=None, awaits_turn=False), "created_at"),
        (periods.message_days, Note.objects.all(), "created_at"),
        (periods.message_days, Recipient.objects.filter(broadcast__due_at=None), "broadcast__created_at"),
        (periods.message_days, Broadcast.objects.filter(due_at=None), "created_at"),
        (periods.message_days, PhoneCall.objects.all(), "created_at"),
        (periods.message_days, AttentionItem.objects.all(), "resolved_at"),
        (periods.audit_days, AuditEntry.objects.all(), "created_at"),
    ]
    for days, rows, field in expiring:
        if days:
            _delete_in_batches(rows.filter(**{f"{field}__lt": timezone.now() - timedelta(days=days)}))
    if periods.message_days:
        oldest = timezone.now() - timedelta(days=periods.message_days)
        Chat.objects.filter(unread_count__gt=0, last_received_at__lt=oldest).update(unread_count=0)


def delete_clinic() -> None:
    """The clinic in scope, its files, its access to Google, and the accounts that belong to no other."""
    clinic = current_clinic()
    count_usage(settled_after=timedelta(0))
    for account in GoogleAccount.objects.all():
        disconnect(account)
    for model in (AuditEntry, Recipient, Message, Appointment):  # Django's cascade would load them all at once
        _delete_in_batches(model.objects.all())
    staff = list(Membership.objects.values_list("user", flat=True))
    in_lock_order = [model.objects.all() for model in (Instance, Chat, Professional, Resource)]
    notes = Change.objects.all()
    with transaction.atomic(), all_clinics():
        lock_rows(*in_lock_order)
        clinic.delete()
        notes.delete()  # last, since triggers note those deletions
        elsewhere = Membership.objects.filter(user=OuterRef("pk"))
        User.objects.filter(~Exists(elsewhere), pk__in=staff, is_superuser=False).delete()


def _delete_in_batches(rows: QuerySet[Any]) -> None:
    while ids := list(rows.order_by("pk").values_list("pk", flat=True)[:BATCH]):
        rows.model.objects.filter(pk__in=ids).delete()
