"""Who is on a list, and why some of them get no message."""

from datetime import timedelta
from typing import Any

from django.db.models import Case, Exists, Max, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from channels_app.conversations.silence import why_silent
from channels_app.models import Access, Channel, Chat, Contact, Instance, SilenceReason, Status, Template
from channels_app.outbound.outbox import EXPIRED, UNSETTLED
from channels_app.providers.registry import provider_for
from scheduling.availability.need import NEVER_HAPPENED
from scheduling.booking.statuses import MONTH
from scheduling.models import Appointment, Broadcast, Patient, Recipient
from scheduling.models.appointment import EXPECTED
from tenants.attention import items_about
from tenants.clinics.hours import DAY, day_start
from tenants.models.attention import ABOUT_DANGER

Outcome = Recipient.Outcome
# The same words reach a phone once in this time, however many lists carry them.
NOT_AGAIN_FOR = timedelta(days=7)
MAY_HAVE_ARRIVED = [UNSETTLED, EXPIRED, "restored"]


def visits_meant(broadcast: Broadcast) -> QuerySet[Appointment]:
    visits = Appointment.objects.exclude(status__in=NEVER_HAPPENED)
    if broadcast.asks == Broadcast.Asks.CONFIRMATION:
        visits = visits.filter(status__in=EXPECTED, starts_at__gt=timezone.now())
    if broadcast.day:
        visits = visits.filter(starts_at__gte=day_start(broadcast.day), starts_at__lt=day_start(broadcast.day + DAY))
    return visits.filter(professional=broadcast.professional_id) if broadcast.professional_id else visits


def on_the_list(broadcast: Broadcast, on_phone: int | None = None) -> QuerySet[Any]:
    """Its patients as they are now, or only those `on_phone`. Each has the `outcome` that the records alone decide."""
    patients, contacts, visits = Patient.objects.all(), Contact.objects.all(), Appointment.objects.all()
    if on_phone:
        patients, contacts = patients.filter(contact=on_phone), contacts.filter(pk=on_phone)
        visits = visits.filter(patient__contact=on_phone)
    patients = patients.exclude(contact__in=contacts.filter(is_test=True))
    if broadcast.label_id:
        patients = patients.filter(labels=broadcast.label_id)
    if broadcast.day or broadcast.professional_id:
        patients = patients.filter(pk__in=(visits & visits_meant(broadcast)).values("patient"))
    if broadcast.months_away:
        last_seen = visits.exclude(status__in=NEVER_HAPPENED).values("patient").annotate(last=Max("starts_at"))
        away = last_seen.filter(last__lt=timezone.now() - MONTH * broadcast.months_away)
        patients = patients.filter(pk__in=away.values("patient"))
    return patients.annotate(outcome=_outcome(broadcast, contacts, on_phone))


def _outcome(broadcast: Broadcast, contacts: QuerySet[Contact], on_phone: int | None) -> Case:
    """Few contacts have an obstacle, so finding those is quicker than joining each patient to theirs."""
    number = broadcast.instance
    in_danger = items_about(Chat).filter(resolved_at=None, kind__in=ABOUT_DANGER).values("subject_id")
    others = [channel for channel in Channel.values if channel != number.channel]
    landlines = contacts.filter(~wrote_to(number, "pk"), is_landline=True)
    obstacles = {
        Outcome.DECEASED: Q(marked_deceased_at__isnull=False) | Q(death_reported_at__isnull=False),
        Outcome.NO_PHONE: Q(contact=None) | Q(contact__in=contacts.filter(phone="")),
        Outcome.OPTED_OUT: Q(contact__in=contacts.filter(opted_out_at__isnull=False)),
        Outcome.BLOCKED: Q(contact__in=contacts.filter(access=Access.REJECTED)),
        Outcome.OTHER_CHANNEL: Q(contact__in=contacts.filter(preferred_channel__in=others)) | Q(contact__in=landlines),
        Outcome.IN_DANGER: Q(contact__in=Chat.objects.filter(pk__in=in_danger).values("contact")),
        Outcome.HAS_IT: Q(contact__in=_got_the_same(broadcast, on_phone).values("contact")),
    }
    if needs_a_template(broadcast):
        obstacles[Outcome.NO_TEMPLATE] = ~Q(wrote_to(number, last_received_at__gt=timezone.now() - DAY))
    cases = (When(condition, then=Value(outcome.value)) for outcome, condition in obstacles.items())
    return Case(*cases, default=Value(Outcome.WAITING.value))


def _got_the_same(broadcast: Broadcast, on_phone: int | None) -> QuerySet[Recipient]:
    twins = Broadcast.objects.filter(text=broadcast.text, day=broadcast.day).exclude(pk=broadcast.pk or 0)
    got = Recipient.objects.filter(queued_at__gt=timezone.now() - NOT_AGAIN_FOR)
    # There are seldom any twins. Given a subquery, SQLite would read the recipients of every list of that week.
    got = got.filter(broadcast__in=twins, contact=on_phone) if on_phone else got.filter(broadcast__in=list(twins))
    refused = Q(message__status=Status.FAILED) & ~Q(message__error_code__in=MAY_HAVE_ARRIVED)
    return got.exclude(Q(message__status=Status.CANCELLED) | refused)


def needs_a_template(broadcast: Broadcast) -> bool:
    number = broadcast.instance
    is_free_text = provider_for(number).has_window and not broadcast.template
    return is_free_text and not number.templates.filter(purpose=Template.OTHER).exists()


def wrote_to(number: Instance, contact: str = "contact", **when: Any) -> Exists:
    """Whether the row's contact has written to the number."""
    chats = Chat.objects.filter(instance=number, contact=OuterRef(contact))
    return Exists(chats.filter(last_received_at__isnull=False, **when))


def obstacle_for(recipient: Recipient, chat: Chat) -> Recipient.Outcome | None:
    """Why the message may not go to this chat now. It is asked when the message is written, and again as it leaves."""
    broadcast = recipient.broadcast
    found = on_the_list(broadcast, chat.contact_id).filter(pk=recipient.patient_id)
    outcome = found.values_list("outcome", flat=True).first()
    if outcome is None or is_overtaken(broadcast):
        return Outcome.LEFT
    if outcome != Outcome.WAITING:
        return Outcome(outcome)
    if chat.contact.must_be_phoned and not chat.last_received_at:
        return Outcome.OTHER_CHANNEL
    silence = why_silent(chat, may_have_silences=False)
    if silence and silence.reason == SilenceReason.IGNORED:
        return Outcome.BLOCKED
    # A patient may have moved to a phone that has had its message, or two contacts may have become one.
    to_this_phone = Recipient.objects.filter(contact=chat.contact_id).exclude(pk=recipient.pk)
    earlier = to_this_phone.filter(message__lt=recipient.message_id) if recipient.message_id else to_this_phone
    return Outcome.SAME_PHONE if broadcast.pk in earlier.values_list("broadcast", flat=True) else None


def is_overtaken(broadcast: Broadcast) -> bool:
    """Whether it was written ahead of a day that is now over."""
    day = broadcast.day
    return day is not None and timezone.localdate(broadcast.created_at) <= day < timezone.localdate()
