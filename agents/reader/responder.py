"""Answering with no model: the reader gives the dialogue the requests that a model would."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue.answers import TRAIN_OF_THOUGHT
from agents.dialogue.attendance import appointment_at_hand
from agents.dialogue.changes import record
from agents.dialogue.changes.ages import with_birth_date
from agents.dialogue.menu import MENU
from agents.dialogue.request_list import LISTED, changes_in, restated_by
from agents.dialogue.requests import Request
from agents.engine.outcomes import NOT_UNDERSTOOD, SendReply
from agents.engine.state import Turn
from agents.models import Question
from agents.reader import patterns, phrases
from agents.reader.agreement import acceptance
from agents.reader.names import people
from agents.reader.options import option_named
from agents.reader.reading import Reading, read
from agents.reader.scene import Scene
from channels_app.models import Origin
from common.text import paragraphs
from tenants.scope import current_clinic

Kind = Question.Kind
GREETED_FOR = timedelta(hours=12)
# What a yes must leave as it was read back.
PARTICULARS = (
    *("goal", "procedures", "appointment", "whole_trip", "one_at_a_time"),
    *("patient", "patient_name", "for_someone_else", "plan", "weekly"),
)


def respond(turn: Turn) -> SendReply:
    scene = Scene(turn)
    reply = _reply(scene)
    if "staff" not in reply.goals:
        reply.text = paragraphs(_greeting(scene), reply.text)
    return reply


def _greeting(scene: Scene) -> str:
    """Only to open a conversation. The number's welcome, if it has one, has said hello."""
    last, chat = scene.last_of_ours, scene.turn.chat
    if scene.question or (last and timezone.now() - last.created_at < GREETED_FOR):
        return ""
    introduction = _("I am the virtual assistant of %(clinic)s.") % {"clinic": current_clinic()}
    return introduction if last is None and chat.instance.welcome_message else _("Hello!") + " " + introduction


def _reply(scene: Scene) -> SendReply:
    turn = scene.turn
    if request := _besides_a_booking(turn) or option_named(scene):
        return SendReply(requests=[request])
    if phrases.asks_for_menu(turn.text) or (phrases.asks_for_menu(turn.burst[-1].text) and scene.question):
        return SendReply(requests=[MENU])
    reading = read(scene)
    reply = _as_an_answer(scene, reading) or _as_asked(scene, reading) or _not_understood(scene)
    last = scene.last_of_ours
    if reply.asks_again and last and NOT_UNDERSTOOD in last.details and scene.is_mid_conversation:
        return SendReply(_("Sorry, I still did not understand."), [Request(goal="staff")])
    return reply


def _besides_a_booking(turn: Turn) -> Request | None:
    contact = turn.chat.contact
    # Only staff can check that a new number is the same person's.
    if patterns.asks_for_a_person(turn.text) or patterns.says_new_number(turn.text):
        return Request(goal="staff")
    if patterns.says_wrong_number(turn.text) and contact.patients.exists():
        return Request(goal="maybe_wrong_number")
    if patterns.says_running_late(turn.text) and appointment_at_hand(contact):
        return Request(goal="running_late")
    return None


def _as_an_answer(scene: Scene, reading: Reading) -> SendReply | None:
    """None if the message does not answer our question, and so is to be taken as it reads."""
    asked, turn = scene.request, scene.turn
    if asked is None:
        return None
    match scene.kind:
        case Kind.NAME if name := people.name_given(turn.text):
            return SendReply(requests=[*reading.questions, asked.for_person(name)])
        case Kind.BIRTH_DATE if dated := with_birth_date(asked, turn.text):
            return SendReply(requests=[*reading.questions, dated])
        case Kind.DETAILS | Kind.READ_BACK if record.are_given_in(
            turn.text, asked, is_asked=scene.kind == Kind.DETAILS
        ):
            return SendReply(requests=[*_real_questions(scene, reading), record.answering(asked, turn.text)])
        case Kind.DETAILS if record.are_spoken_of(turn.text) and not ("?" in turn.text or reading.verbs - {""}):
            return SendReply(requests=[record.answering(asked, "")])
        case Kind.DETAILS if not (
            reading.requests or reading.is_thinking or any(each.says("NEVER_MIND") for each in reading.clauses)
        ):
            return SendReply(requests=[record.answering(asked, "")])  # they have none at hand
        case Kind.INTAKE if not (reading.questions or reading.gives_up or reading.verbs & {"cancel", "move"}):
            return SendReply(requests=[asked.answering_intake(turn.text)])
        case Kind.READ_BACK if turn.open_question and turn.open_question.kind == Kind.READ_BACK:
            return _to_a_read_back(scene, reading, turn.open_question)
        case Kind.REMINDER if not reading.changes and acceptance.says_they_are_coming(turn, scene.visits, asked):
            return SendReply(requests=[*reading.questions, acceptance.to_a_reminder(turn, asked)])
        case Kind.WAITLIST | Kind.INVITATION if acceptance.agrees_to(turn, [asked]):
            return SendReply(requests=[*reading.questions, asked])
        case Kind.WAITLIST if reading.gives_up or reading.says_no or "cannot_come" in reading.verbs:
            return SendReply(requests=[asked.but(goal="pass_offer")])
    return None


def _real_questions(scene: Scene, reading: Reading) -> list[Request]:
    """A label such as "carteirinha" or "endereço" beside its value asks nothing."""
    return reading.questions if "?" in scene.turn.text else []


def _to_a_read_back(scene: Scene, reading: Reading, proposal: Question) -> SendReply | None:
    proposed = changes_in(proposal)
    corrections = [each for each in reading.changes if not each.also and _corrects(each, proposed)]
    if any(getattr(each, name) != getattr(proposed[0], name) for each in corrections for name in PARTICULARS):
        return None
    more = [each.but(also=True) for each in reading.changes if each not in corrections and each.goal != "drop"]
    answer = acceptance.checked(scene.turn, more, needs_a_yes=True)
    if answer.goal == "accept" and not reading.gives_up and (reading.says_go_ahead or not reading.questions):
        return SendReply(requests=[answer, *reading.questions, *more])
    if reading.requests or reading.gives_up or reading.is_thinking or reading.is_only_courtesy:
        return None
    if reading.says_no:
        return SendReply(requests=[Request(goal="decline", question=proposal.pk)])
    return SendReply(requests=[answer], asks_again=True)


def _corrects(request: Request, proposed: list[Request]) -> bool:
    return request.goal in LISTED and (
        request.goal == proposed[0].goal or any(restated_by(each, request) for each in proposed)
    )


def _as_asked(scene: Scene, reading: Reading) -> SendReply | None:
    is_open = scene.turn.open_question is not None
    wants_another = reading.verbs & {"book", "move", "cancel"} or any(each.starts_at for each in reading.changes)
    if reading.gives_up and is_open and not wants_another:
        coming = [each for each in reading.changes if each.goal == "says_coming"]
        return SendReply(requests=[*reading.questions, Request(goal="drop"), *coming])
    if reading.requests:
        return SendReply(requests=reading.requests)
    if reading.gives_up and not is_open and scene.kind != Kind.REMINDER:
        return SendReply(requests=[Request(goal="right_number")])
    if reading.is_thinking and scene.kind != Kind.REMINDER:
        return SendReply(requests=[Request(goal="take_time")])
    if reading.is_only_courtesy:
        return _to_a_courtesy(scene, reading)
    return None


def _to_a_courtesy(scene: Scene, reading: Reading) -> SendReply | None:
    last = scene.last_of_ours
    if reading.thanks:
        return SendReply(requests=[Request(goal="thanks")])
    if not reading.agrees:
        return SendReply() if scene.turn.open_question else SendReply(requests=[MENU])
    if scene.times_shown:
        first, *others = scene.times_shown.values()
        return SendReply(requests=[] if others else [first])
    if scene.question or scene.turn.question:
        return None
    if last is None or last.origin == Origin.HUMAN or hasattr(last, "question") or "asks" in last.details:
        # A yes to a question that has lapsed must not be left looking as if it had been taken.
        return SendReply(_("I have changed nothing.") if last else "", [MENU])
    return SendReply(requests=[Request(goal="noted")])


def _not_understood(scene: Scene) -> SendReply:
    asked, sorry = scene.request, _("Sorry, I did not understand.")
    if scene.question is None or asked is None or asked.goal == "wrong_number":
        return SendReply(sorry if scene.is_mid_conversation else "", [MENU], asks_again=True)
    if scene.kind == Kind.REMINDER:
        return SendReply(requests=[Request(goal="hesitate", visits=asked.visits)], asks_again=True)
    if scene.kind == Kind.WAITLIST:
        return SendReply(sorry, [asked.but(goal="show_offer")], asks_again=True)
    if timezone.now() - scene.question.message.created_at > TRAIN_OF_THOUGHT:
        return SendReply(requests=[MENU], asks_again=True)
    if scene.kind == Kind.NAME:
        return SendReply(_('I need the first and last name. To start again, write "menu".'), [asked], asks_again=True)
    if scene.kind == Kind.BIRTH_DATE:
        return SendReply(_("I need the day, the month and the year."), [asked], asks_again=True)
    sorry = _('Sorry, I did not understand. Reply with the number of an option, or write "menu".')
    return SendReply(sorry, [asked], asks_again=True)
