"""Each clinic's usage and health, for the operator: one query for each figure, however many clinics."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet, Sum
from django.utils import timezone

from agents.models import ModelUsage
from channels_app.models import Chat, ConnectionState, Instance, Message, Status
from channels_app.models.traits import providers_with
from scheduling.models import Appointment, Patient, Professional
from tenants.clinics.hours import day_start
from tenants.models import AttentionItem, Clinic, Membership
from tenants.scope import all_clinics

RECENT = timedelta(days=30)
LATE = timedelta(hours=1)


def figures_of(clinics: Sequence[Clinic]) -> dict[int, dict[str, Any]]:
    now = timezone.now()
    figures: dict[int, dict[str, Any]] = {clinic.pk: {} for clinic in clinics}

    def add(rows: QuerySet[Any], **totals: Any) -> None:
        for row in rows.filter(clinic__in=figures).order_by().values("clinic").annotate(**totals):
            figures[row.pop("clinic")].update(row)

    this_month, earliest = Q(pk__in=[]), now
    for clinic in clinics:
        first = day_start(timezone.localdate(now, clinic.zone).replace(day=1), clinic.zone)
        this_month |= Q(clinic=clinic, created_at__gte=first)
        earliest = min(earliest, first)
    is_down = ~Q(state__in=[ConnectionState.OPEN, ConnectionState.UNKNOWN, ConnectionState.RETIRED])
    with all_clinics():
        add(Membership.objects.all(), staff=Count("pk"))
        add(Professional.objects.filter(active=True), professionals=Count("pk"))
        add(Patient.objects.all(), patients=Count("pk"))
        add(Appointment.objects.filter(starts_at__range=(now - RECENT, now)), visits=Count("pk"))
        chats = Chat.objects.exclude(instance__provider__in=providers_with(is_simulated=True))
        add(
            chats.filter(last_message_at__gte=now - RECENT),
            chats=Count("pk"),
            last_received=Max("last_received_at", filter=Q(last_received_at__gte=now - RECENT)),
        )
        # Only a clinic that nobody has written to lately has its whole past read.
        quiet = [pk for pk, known in figures.items() if not known.get("last_received")]
        add(chats.filter(clinic__in=quiet), last_received=Max("last_received_at"))
        add(
            ModelUsage.objects.filter(this_month, created_at__gte=earliest),
            spent=Sum("cost"),
            tokens=Sum(F("input_tokens") + F("output_tokens")),
        )
        add(
            Instance.objects.exclude(provider__in=providers_with(is_simulated=True)),
            numbers=Count("pk"),
            down=Count("pk", filter=is_down),
        )
        waiting = Message.objects.filter(due_at__isnull=False, status=Status.QUEUED, created_at__lt=now - LATE)
        # Filtering or grouping by clinic here would make SQLite read every message, and not only the queue.
        late = Counter(waiting.values_list("clinic", flat=True))
        for clinic in clinics:
            figures[clinic.pk]["late"] = late[clinic.pk]
        items = AttentionItem.objects.filter(resolved_at=None)
        add(items, open_items=Count("pk"), urgent_items=Count("pk", filter=Q(urgent=True)))
    return figures
