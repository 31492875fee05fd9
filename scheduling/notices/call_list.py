"""Asking staff to call when a notice will not arrive in time. Each visit has its own item, which names the cause."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from channels_app.models import Lane, Message
from scheduling.models import Appointment, Notice, Patient, Policy, Reminder, WaitlistOffer
from scheduling.notices import outlook, rules
from scheduling.waitlist.freed import keeps_its_turn, pass_on
from tenants.attention import add_to_item, ask_for_attention, open_items
from tenants.clinics.hours import after_working_time, quiet_period
from tenants.models import AttentionKind
from tenants.scope import current_clinic

Outcome = Reminder.Outcome
# Someone who is told later than this before their visit may already be on their way.
TIME_TO_REACT = timedelta(hours=2)
# The working time that staff are left for a call, and how long a queued notice waits before it counts as stuck.
TIME_TO_CALL = timedelta(hours=2)
STUCK_AFTER = timedelta(minutes=10)


def report(reminder: Reminder, cause: StrOrPromise) -> None:
    """Put the patient on the call list, once for each notice."""
    if not Reminder.objects.filter(pk=reminder.pk, reported_at=None).update(reported_at=timezone.now()):
        return
    reminder.reported_at, appointment = timezone.now(), reminder.appointment
    with translation.override(current_clinic().language):
        line = f"{Notice(reminder.kind).label}: {cause} {appointment.patient.shown_phone}".strip()
    add_to_item(AttentionKind.CALL_PATIENT, appointment, line, urgent=is_pressing(reminder))


def is_pressing(reminder: Reminder) -> bool:
    """Whether the patient would set out, or come unprepared, before a message could next be of use."""
    now = timezone.now()
    quiet = quiet_period(current_clinic(), now)
    matters = reminder.kind in rules.MUST_BE_TOLD or (reminder.kind == Notice.BOOKED and has_preparation(reminder))
    return matters and _comes_at(reminder) < (quiet[1] if quiet else now) + TIME_TO_REACT


def _comes_at(reminder: Reminder) -> datetime:
    """The earlier of the visit's time and the one that the patient still has in mind."""
    if reminder.was_at and reminder.was_at > timezone.now():
        return min(reminder.was_at, reminder.visit_starts_at)
    return reminder.visit_starts_at


def has_preparation(reminder: Reminder) -> bool:
    return bool(reminder.appointment.service.preparation)


def is_worth_a_call(reminder: Reminder) -> bool:
    """Whether the patient loses something without this notice that no other message will give them."""
    appointment = reminder.appointment
    is_unconfirmed = appointment.status != Appointment.Status.CONFIRMED
    same_time = appointment.reminders.filter(visit_starts_at=reminder.visit_starts_at)
    match reminder.kind:
        case Notice.BOOKED:
            return not same_time.filter(kind=Notice.FIRST_REMINDER).exists()
        case Notice.FIRST_REMINDER:
            return is_unconfirmed or has_preparation(reminder)
        case Notice.LAST_REMINDER:
            is_the_only_one = not Policy.current().first_lead or rules.missed_the_preparation(appointment)
            return is_unconfirmed and is_the_only_one and not same_time.exclude(reported_at=None).exists()
    return reminder.kind in (*rules.MUST_BE_TOLD, Notice.RUNNING_LATE)


def report_held(reminder: Reminder, until: datetime) -> None:
    if is_pressing(reminder):
        report(reminder, outlook.held_for_quiet_hours(until))


def report_unsent(reminder: Reminder) -> None:
    """The rules gave the reminder an outcome in place of a message."""
    patient, must_be_told = reminder.appointment.patient, reminder.kind in rules.MUST_BE_TOLD
    match reminder.outcome:
        case Outcome.HELD:
            _ask_about_death(patient)
        case Outcome.UNREACHABLE:
            contact = patient.contact
            lacks_a_number = patient.phone and contact and not (contact.must_be_phoned or contact.preferred_channel)
            if lacks_a_number:
                ask_for_attention(AttentionKind.NO_NUMBER, current_clinic())
            if must_be_told or (reminder.kind == Notice.FIRST_REMINDER and not lacks_a_number):
                report(reminder, outlook.why_unsent(reminder, reminder.outcome))
        case Outcome.OPTED_OUT if must_be_told:
            report(reminder, outlook.why_unsent(reminder, reminder.outcome))
        case Outcome.QUIET_HOURS if is_worth_a_call(reminder):
            report(reminder, outlook.why_unsent(reminder, reminder.outcome))


def _ask_about_death(patient: Patient) -> None:
    """Ask again if the item was closed with no decision, or the hold would last unseen."""
    if not (patient.is_deceased or open_items(patient).filter(kind=AttentionKind.DEATH).exists()):
        ask_for_attention(AttentionKind.DEATH, patient, _("Reminders are held until you decide."))


def report_failure(message: Message) -> bool:
    """The send queue gave up on a notice. Return whether that is dealt with, so that its chat needs no item."""
    if offer := WaitlistOffer.objects.filter(message=message, outcome=WaitlistOffer.Outcome.OPEN).first():
        pass_on(offer.freed)
        return keeps_its_turn(message)
    about = list(_with_visits().filter(Q(message=message) | Q(pix_message=message)))
    for reminder in about:
        report(reminder, message.error)
    return bool(about)


def stuck() -> QuerySet[Reminder]:
    """The notices that have waited long in the send queue, and that staff have not heard of."""
    queued = Message.objects.filter(lane=Lane.REMINDER, due_at__isnull=False, withdrawn=False)
    return _with_visits().filter(
        message__in=queued.filter(created_at__lt=timezone.now() - STUCK_AFTER), reported_at=None
    )


def report_stuck() -> None:
    """Hand over those for which the time to call is running out. They stay queued, and go if they still can."""
    horizon = after_working_time(current_clinic(), timezone.now(), TIME_TO_CALL)
    is_near = Q(message__expires_at__lte=horizon) | Q(visit_starts_at__lte=horizon) | Q(was_at__lte=horizon)
    for reminder in stuck().filter(is_near).select_related("message__chat__instance"):
        if is_worth_a_call(reminder):
            with transaction.atomic():
                report(reminder, outlook.outlook_of(reminder).text)


def _with_visits() -> QuerySet[Reminder]:
    return Reminder.objects.select_related("appointment__patient__contact", "appointment__service")
