"""The dialogue's steps, said aloud: free times, a read-back, and the change that a later request agrees to."""

import secrets

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue.changes import proposals
from agents.dialogue.changes.read_backs import appointment_facts
from agents.dialogue.requests import Reply, Request
from agents.dialogue.steps import advance
from agents.models import Question
from agents.voice.agreement import is_doubted
from agents.voice.calls import mark_served
from agents.voice.identity import own_appointments
from agents.voice.intake import keep_details, question_key
from agents.voice.models import CallStep, PhoneCall
from agents.voice.speaking import CannotDo, Said, speakable
from channels_app.conversations.chats import open_chat
from channels_app.models import Chat
from scheduling.models import Appointment, Patient

TIMES_SPOKEN = 3


def chat_of(call: PhoneCall, request: Request) -> Chat:
    """A patient on file stays with their own phone, whichever callback number was given."""
    patients = Patient.objects.filter(contact__in=call.contacts)
    patient = None
    if request.appointment:
        patient = patients.filter(appointments=request.appointment).first()
    elif request.patient:
        patient = patients.filter(pk=request.patient).first()
    return open_chat(call.instance, (patient and patient.contact) or call.contact)


def pursue(step: CallStep, request: Request) -> Said:
    reply = advance(chat_of(step.call, request), request)
    assert reply is not None
    if reply.hands_off:
        mark_served(step.call)
        hidden = "" if step.call.contact.phone else _("Your number is hidden. On which number can we reach you?")
        return Said(_("I cannot arrange that myself, so I have asked our team to get back to you.") + " " + hidden)
    if reply.request:
        keep_details(step.call, reply.request)
    match reply.asks:
        case Question.Kind.OFFER:
            return Said(_times(reply))
        case Question.Kind.READ_BACK:
            return _read_back(step, reply)
        case Question.Kind.INTAKE:
            how = f"[Ask this, pass the answer as {question_key(reply.text)} to record_service_intake, and try again.]"
            return Said(f"{speakable(reply.text)} {how}")
        case Question.Kind.BIRTH_DATE:
            return Said(f"{speakable(reply.text)} [Ask, and call again with birth_date.]")
        case Question.Kind.DETAILS:
            return Said(f"{speakable(reply.text)} [Ask one at a time, and call again with details, even if none.]")
        case Question.Kind.CHOICE:
            offered = zip(reply.labels, reply.options, strict=True)
            options = [
                label + _ids_in(option, reply)
                for label, option in offered
                if option.goal != "staff" and not option.list_from
            ]
            return Said(f"{speakable(reply.text)} {'; '.join(options)}. [Ask, and call again with the answer.]")
    return Said(speakable(reply.text))


def _ids_in(option: Request, question: Reply) -> str:
    """A large clinic's prompt does not list them all."""
    names = {"service": "service_id", "plan": "health_plan_id"}
    new = (name for name in names if getattr(option, name) not in (None, getattr(question.request, name, None)))
    return "".join(f" [{names[name]}={getattr(option, name)}]" for name in new)


def _times(offer: Reply) -> str:
    times = [(label, request) for label, request in zip(offer.labels, offer.options, strict=True) if request.starts_at]
    spread = sorted({round(at * (len(times) - 1) / (TIMES_SPOKEN - 1)) for at in range(TIMES_SPOKEN)})
    spoken = [f"{speakable(label)} [{_exactly(request)}]" for label, request in (times[at] for at in spread)]
    more = ["[There are more: ask for another date or time of day.]"] if len(times) > len(spread) else []
    return " ".join([speakable(offer.text), *spoken, *more])


def _exactly(request: Request) -> str:
    start = f"starts_at={timezone.localtime(request.starts_at).isoformat()}"
    return f"{start} professional_id={request.professional}" if request.professional else start


def _read_back(step: CallStep, reply: Reply) -> Said:
    """Read a change back under a random proposal id, so that no tool call in the same request can confirm it."""
    assert reply.request is not None
    step.proposal_id, step.proposal = secrets.token_hex(3), reply.request.stored()
    question, _blank, facts = reply.text.partition("\n\n")
    aloud = speakable(f"{facts}\n{question}")
    return Said(
        f"{aloud} [Nothing has changed. On a clear yes, call confirm_change with proposal_id={step.proposal_id}.]",
        aloud,
    )


def confirm(step: CallStep, proposal_id: str) -> Said:
    call = step.call
    if done := call.steps.filter(proposal_id=proposal_id, proposal__isnull=True).first():
        return Said(done.answer["result"], done.answer["result"])
    latest = call.steps.filter(proposal__isnull=False).last()
    if latest is None or latest.proposal_id != proposal_id:
        raise CannotDo(_("That is not the change that I last read back. Let me read it back again."))
    request = Request.model_validate(latest.proposal)
    if request.appointment and not own_appointments(call).filter(pk=request.appointment).exists():
        # Refuse here, or the dialogue would list every appointment on that phone, whoever it belongs to.
        raise CannotDo(_("That visit has changed meanwhile, so I have changed nothing."))
    if is_doubted(latest, step, step.spoken):
        asked = _("I want to be sure, so I have changed nothing yet.")
        raise CannotDo(f"{asked} [Ask again, briefly. Call confirm_change only after a clear yes.]")
    confirmation = proposals.carry_out(chat_of(call, request), request)
    if confirmation is None:
        return pursue(step, request)
    step.proposal_id = proposal_id
    mark_served(call)
    call.booked.add(*confirmation.visits)
    aloud = speakable(_confirmed(confirmation))
    return Said(aloud, aloud)


def _confirmed(confirmation: Reply) -> str:
    """A link or a Pix code cannot be spoken, so those follow by message."""
    if all(each.status != Appointment.Status.AWAITING_DEPOSIT for each in confirmation.visits):
        return confirmation.text
    held = _("I am holding this time for you until the deposit is paid. We will send you a message with how to pay.")
    return f"{appointment_facts(*confirmation.visits, with_price=False)}\n{held}"
