"""From a wish to the next thing to say. Runs inside the turn's transaction, with the chat locked."""

from django.utils import translation

from agents.dialogue import attendance, booking, menu, proposals, rescheduling, to_staff, waiting
from agents.dialogue.requests import Reply, Wish
from channels_app.conversations.handoff import latest_from_contact
from channels_app.models import Chat
from channels_app.safety.alarm import raise_alarm
from channels_app.safety.danger_rules import Danger
from channels_app.safety.reflexes import stop_messages


def advance(chat: Chat, wish: Wish) -> Reply | None:
    """Take the next step and return the reply, or None if a safety rule has already answered."""
    contact = chat.contact
    match wish.goal:
        case "book":
            return booking.propose_booking(chat, wish)
        case "move":
            return rescheduling.propose_move(chat, wish)
        case "cancel":
            return rescheduling.propose_cancellation(chat, wish)
        case "accept":
            return proposals.accept(chat, wish)
        case "decline":
            return proposals.decline(chat)
        case "confirm":
            return attendance.confirm(chat, wish)
        case "hesitate":
            return attendance.hesitate(chat, wish)
        case "running_late":
            return attendance.running_late(chat)
        case "wrong_number":
            return attendance.wrong_number(chat)
        case "wait":
            return waiting.join(chat, wish)
        case "show_offer":
            return waiting.show_offer(chat, wish)
        case "take_offer":
            return waiting.take_offer(chat, wish)
        case "pass_offer":
            return waiting.pass_offer(chat, wish)
        case "leave_waitlist":
            return waiting.leave(chat, wish)
        case "prepare":
            return menu.preparation(wish)
        case "list":
            return menu.my_visits(contact)
        case "info":
            return menu.clinic_information(wish)
        case "staff":
            return to_staff.hand_off(chat, wish.note)
        case "language":
            contact.update(language="en" if contact.spoken_language == "pt-br" else "pt-br")
            with translation.override(contact.language):
                return menu.main_menu(contact)
        case "crisis" | "emergency":
            raise_alarm(chat, Danger(wish.goal), latest_from_contact(chat))
            return None
        case "opt_out":
            stop_messages(chat, latest_from_contact(chat))
            return None
        case "menu":
            return menu.main_menu(contact)
