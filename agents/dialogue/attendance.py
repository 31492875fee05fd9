"""What a patient says about coming: that they will, that they may not, that they are late, or that it is not them."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue import menu, to_staff
from agents.dialogue.requests import Reply, Wish, ask
from agents.models import Question
from channels_app.contacts.consent import opt_out
from channels_app.conversations.handoff import last_words, latest_from_contact
from channels_app.conversations.silence import silence
from channels_app.models import Chat, ConsentSource, Contact, SilenceReason
from common.phones import display_phone
from common.text import paragraphs
from scheduling.booking.queries import expected_today, upcoming_visits
from scheduling.booking.statuses import set_status
from scheduling.models import Appointment, Policy, Source
from scheduling.patients.records import save_patient
from scheduling.wording import visit_time
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

Status = Appointment.Status
AROUND_A_VISIT = timedelta(hours=3)


def record_confirmation(contact: Contact, wish: Wish) -> list[Appointment]:
    """A yes is to the time that was shown, so it does not confirm a visit that has moved since."""
    meant = upcoming_visits(contact).filter(pk__in=wish.visits, status__in=[Status.BOOKED, Status.CONFIRMED])
    confirmed = [visit for visit in meant if not wish.as_of or visit.starts_at in wish.as_of]
    for visit in confirmed:
        set_status(visit, Status.CONFIRMED, by=Source.ASSISTANT)
    return confirmed


def confirm(chat: Chat, wish: Wish) -> Reply:
    confirmed = record_confirmation(chat.contact, wish)
    thanks = "\n".join([_("Thank you, it is confirmed:"), *map(_line, confirmed)]) if confirmed else ""
    unsettled = upcoming_visits(chat.contact).filter(pk__in=[*wish.visits, *wish.undecided], status=Status.BOOKED)
    if others := list(unsettled):
        return _ask_about(others, _("And this one?") if confirmed else _("This visit's time is now:")).after(thanks)
    return Reply(thanks) if confirmed else menu.my_visits(chat.contact)


def hesitate(chat: Chat, wish: Wish) -> Reply:
    visits = list(upcoming_visits(chat.contact).filter(pk__in=wish.visits))
    return _ask_about(visits, _("I have changed nothing. What would you like to do?")) if visits else menu.no_visits()


def _ask_about(visits: list[Appointment], heading: str) -> Reply:
    which = Wish(goal="confirm", visits=tuple(visit.pk for visit in visits))
    attend = which.but(as_of=tuple(visit.starts_at for visit in visits))
    options = [
        (_("I will be there"), attend),
        (_("Change the time"), which.but(goal="move")),
        (_("I cannot make it"), which.but(goal="cancel")),
    ]
    return ask(Question.Kind.REMINDER, "\n".join([heading, *map(_line, visits)]), attend, options)


def _line(visit: Appointment) -> str:
    return f"{visit.patient.first_name}: {visit_time(visit)}"


def visit_at_hand(contact: Contact) -> Appointment | None:
    now = timezone.now()
    return (
        expected_today()
        .filter(patient__contact=contact, starts_at__range=(now - AROUND_A_VISIT, now + AROUND_A_VISIT))
        .first()
    )


def running_late(chat: Chat) -> Reply:
    visit = visit_at_hand(chat.contact)
    if visit is None:
        return to_staff.hand_off(chat)
    ask_for_attention(AttentionKind.RUNNING_LATE, visit, last_words(chat), urgent=True)
    minutes = Policy.current().tolerance_minutes
    tolerance = _("We allow %(minutes)s minutes.") % {"minutes": minutes} if minutes else ""
    caution = _("Whether a later arrival can still be seen is up to them.")
    return Reply(
        paragraphs(_("Thank you for telling us. I have let the front desk know."), f"{tolerance} {caution}".strip())
    )


def wrong_number(chat: Chat) -> Reply:
    """Whoever holds the phone now must hear no more of the patients, and neither see nor change their visits."""
    contact = chat.contact
    opt_out(contact, ConsentSource.MESSAGE, message=latest_from_contact(chat))
    silence(chat, SilenceReason.EXCLUDED)  # the chat's history belongs to the phone's previous holder
    for patient in contact.patients.all():
        ask_for_attention(AttentionKind.WRONG_NUMBER, patient, f"{display_phone(contact.phone)}: {last_words(chat)}")
        save_patient(patient, phone="")
    return Reply(_("Sorry to have bothered you. We will send no more messages to this number."))
