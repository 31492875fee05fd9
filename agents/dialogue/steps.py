"""From a request to the next thing to say. Runs inside the turn's transaction, with the chat locked."""

from agents.dialogue import attendance, courtesies, information, maps, menu, to_staff
from agents.dialogue.changes import booking, rescheduling, waiting
from agents.dialogue.requests import Reply, Request
from agents.dialogue.times.search import Held
from channels_app.conversations.handoff import latest_from_contact
from channels_app.models import Chat
from channels_app.safety.alarm import raise_alarm
from channels_app.safety.danger_rules import Danger
from channels_app.safety.reflexes import stop_messages


def advance(chat: Chat, request: Request, held: Held = ()) -> Reply | None:
    """Take the next step and return the reply, or None if a safety rule has already answered.

    `held` are the times of the chat's earlier requests.
    """
    contact = chat.contact
    match request.goal:
        case "book":
            return booking.propose_booking(chat, request, held)
        case "move":
            return rescheduling.propose_move(chat, request, held)
        case "cancel":
            return rescheduling.propose_cancellation(chat, request)
        case "confirm":
            return attendance.confirm(chat, request)
        case "says_coming":
            return attendance.says_coming(chat, request)
        case "ask_if_coming":
            return attendance.ask_if_coming(chat, request)
        case "hesitate":
            return attendance.hesitate(chat, request)
        case "running_late":
            return attendance.running_late(chat, request)
        case "maybe_wrong_number":
            return attendance.ask_if_wrong_number()
        case "right_number":
            return attendance.right_number()
        case "wrong_number":
            return attendance.wrong_number(chat)
        case "wait":
            return waiting.join(chat, request)
        case "show_offer":
            return waiting.show_offer(chat, request)
        case "take_offer":
            return waiting.take_offer(chat, request)
        case "pass_offer":
            return waiting.pass_offer(chat, request)
        case "leave_waitlist":
            return waiting.leave(chat, request)
        case "prepare":
            return menu.preparation(request)
        case "list":
            return menu.my_appointments(contact)
        case "info" if request.topic == "address":
            return maps.with_pins(information.answer(chat, request), chat, request)
        case "info" if request.topic or request.faq or request.faqs:
            return information.answer(chat, request)
        case "book_or_move":
            return menu.book_or_move(request)
        case "thanks" | "noted" | "take_time":
            return courtesies.answer(chat, request)
        case "paid":
            return attendance.says_paid(chat)
        case "info":
            return menu.clinic_information(request)
        case "ask_staff":
            return to_staff.pass_question_on(chat, request.note)
        case "language":
            return menu.change_language(contact, request)
        case "crisis" | "emergency":
            raise_alarm(chat, Danger(request.goal), latest_from_contact(chat))
            return None
        case "opt_out":
            stop_messages(chat, latest_from_contact(chat))
            return None
        case "menu":
            return menu.main_menu(contact)
    raise ValueError(f"{request.goal} concerns the list of requests, which `conduct` keeps")
