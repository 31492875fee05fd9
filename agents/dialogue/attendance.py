"""What a patient says about coming: that they will, that they may not, that they are late, or that it is not them."""

from datetime import timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext
from django.utils.translation import gettext as _

from agents.dialogue import menu, to_staff
from agents.dialogue.answers import last_reminder
from agents.dialogue.requests import Reply, Request, ask
from agents.models import Question
from channels_app.contacts.consent import opt_out
from channels_app.conversations.handoff import last_words, latest_from_contact
from channels_app.conversations.silence import silence
from channels_app.models import Chat, ConsentSource, Contact, SilenceReason
from common.phones import display_phone
from common.text import paragraphs
from scheduling.booking.queries import expected_today, upcoming_appointments
from scheduling.booking.statuses import set_status
from scheduling.models import Appointment, Policy, Source
from scheduling.patients.records import save_patient
from scheduling.payments.deposits import note_claim_of_payment
from scheduling.wording import appointment_time, spoken_clock
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind
from tenants.scope import current_clinic

Status = Appointment.Status
AROUND_AN_APPOINTMENT = timedelta(hours=3)


def record_confirmation(contact: Contact, request: Request) -> list[Appointment]:
    """A yes is to the time that was shown, so it does not confirm a visit that has moved since."""
    meant = upcoming_appointments(contact).filter(pk__in=request.visits, status__in=[Status.BOOKED, Status.CONFIRMED])
    confirmed = [appointment for appointment in meant if not request.as_of or appointment.starts_at in request.as_of]
    for appointment in confirmed:
        set_status(appointment, Status.CONFIRMED, by=Source.ASSISTANT)
    return confirmed


def confirm(chat: Chat, request: Request) -> Reply:
    confirmed = record_confirmation(chat.contact, request)
    thanks = "\n".join([_("Thank you, it is confirmed:"), *map(_line, confirmed)]) if confirmed else ""
    unsettled = upcoming_appointments(chat.contact).filter(
        pk__in=[*request.visits, *request.undecided], status=Status.BOOKED
    )
    if others := list(unsettled):
        return _ask_about(others, _("And this one?") if confirmed else _("This visit's time is now:")).after(thanks)
    return Reply(thanks) if confirmed else menu.my_appointments(chat.contact)


def says_coming(chat: Chat, request: Request) -> Reply:
    """It confirms what a reminder has asked about, even after side questions. Any other visit is shown first."""
    reminded = last_reminder(chat)
    visits = tuple(pk for pk in request.visits if reminded and pk in reminded.visits)
    if not (reminded and visits):
        return ask_if_coming(chat, request)
    return confirm(chat, reminded.but(visits=visits, undecided=tuple(set(reminded.visits) - set(visits))))


def ask_if_coming(chat: Chat, request: Request) -> Reply:
    meant = list(upcoming_appointments(chat.contact).filter(pk__in=request.visits, status=Status.BOOKED))
    soonest = [each for each in meant if timezone.localdate(each.starts_at) == timezone.localdate(meant[0].starts_at)]
    return _ask_about(soonest, _("Shall I note that you are coming?")) if meant else menu.my_appointments(chat.contact)


def says_paid(chat: Chat) -> Reply:
    owed = list(upcoming_appointments(chat.contact).filter(status=Status.AWAITING_DEPOSIT))
    for appointment in owed:
        note_claim_of_payment(appointment, last_words(chat))
    if not owed:
        return to_staff.ask_staff(chat, "")
    return Reply(
        _("Thank you. The time stays held while our team checks the payment. If you have a receipt, send it here.")
    )


def hesitate(chat: Chat, request: Request) -> Reply:
    appointments = list(upcoming_appointments(chat.contact).filter(pk__in=request.visits))
    return (
        _ask_about(appointments, _("I have changed nothing. What would you like to do?"), takes_a_yes=False)
        if appointments
        else menu.no_appointments()
    )


def _ask_about(appointments: list[Appointment], heading: str, *, takes_a_yes: bool = True) -> Reply:
    which = Request(goal="confirm", visits=tuple(appointment.pk for appointment in appointments))
    attend = which.but(as_of=tuple(appointment.starts_at for appointment in appointments))
    options = [
        (_("I will be there"), attend),
        (_("Change the time"), which.but(goal="move")),
        (_("I cannot make it"), which.but(goal="cancel")),
    ]
    about = attend if takes_a_yes else attend.but(goal="hesitate")
    return ask(Question.Kind.REMINDER, "\n".join([heading, *map(_line, appointments)]), about, options)


def _line(appointment: Appointment) -> str:
    return f"{appointment.patient.first_name}: {appointment_time(appointment)}"


def appointment_at_hand(contact: Contact) -> Appointment | None:
    now = timezone.now()
    return (
        expected_today()
        .filter(patient__contact=contact, starts_at__range=(now - AROUND_AN_APPOINTMENT, now + AROUND_AN_APPOINTMENT))
        .first()
    )


def running_late(chat: Chat, request: Request) -> Reply:
    appointment = appointment_at_hand(chat.contact)
    if appointment is None:
        return to_staff.ask_staff(chat, "")
    with translation.override(current_clinic().language):
        arrival = request.arrives_at and gettext("Arrives at about %(clock)s.") % {
            "clock": spoken_clock(request.arrives_at)
        }
    ask_for_attention(AttentionKind.RUNNING_LATE, appointment, paragraphs(arrival or "", last_words(chat)), urgent=True)
    minutes = Policy.current().tolerance_minutes
    tolerance = _("We allow %(minutes)s minutes.") % {"minutes": minutes} if minutes else ""
    caution = _("Whether a later arrival can still be seen is up to them.")
    return Reply(
        paragraphs(_("Thank you for telling us. I have let the front desk know."), f"{tolerance} {caution}".strip())
    )


def ask_if_wrong_number() -> Reply:
    """Unlinking a phone is hard to undo, and "I do not know this person" may be said of a doctor."""
    wrong = Request(goal="wrong_number")
    options = [(_("Yes, wrong number"), wrong), (_("No, it is right"), Request(goal="right_number"))]
    question = _("Have our messages reached the wrong person? If so, I will stop writing to this number.")
    return ask(Question.Kind.INVITATION, question, wrong, options)


def right_number() -> Reply:
    return Reply(_("All right, I have changed nothing. How can I help?"))


def wrong_number(chat: Chat) -> Reply:
    """Whoever holds the phone now must hear no more of the patients, and neither see nor change their visits."""
    contact = chat.contact
    opt_out(contact, ConsentSource.MESSAGE, message=latest_from_contact(chat))
    silence(chat, SilenceReason.EXCLUDED)  # the chat's history belongs to the phone's previous holder
    for patient in contact.patients.all():
        ask_for_attention(AttentionKind.WRONG_NUMBER, patient, f"{display_phone(contact.phone)}: {last_words(chat)}")
        save_patient(patient, phone="")
    return Reply(_("Sorry to have bothered you. We will send no more messages to this number."))
