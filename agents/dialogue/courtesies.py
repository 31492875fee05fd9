"""Short answers to a thank-you, an "ok" or a "let me think"."""

from django.utils.translation import gettext as _

from agents.dialogue.answers import last_words_of_ours
from agents.dialogue.requests import Reply, Request
from channels_app.models import Chat


def answer(chat: Chat, request: Request) -> Reply:
    if request.goal == "take_time":
        return Reply(_("Take your time, and write when you know."))
    usual = _("You are welcome!") if request.goal == "thanks" else _("Write to me if you need anything else.")
    return Reply(_("Goodbye!") if usual == last_words_of_ours(chat) else usual)
