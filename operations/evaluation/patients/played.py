"""A patient whom a model plays from a goal and a persona. It sees the chat's texts, and nothing of the product."""

from time import monotonic

from django.utils import timezone

from agents.llm import client, messages
from agents.llm.endpoints import Endpoint
from agents.llm.toolbox import Tool, declaration
from operations.evaluation.patients.phone import Line
from operations.evaluation.results import Failing
from operations.evaluation.scripts.format import Conversation
from operations.evaluation.talk import Talk

MOST_MESSAGES = 16
MOST_IN_A_BURST = 8
LANGUAGES = {"pt": "colloquial Brazilian Portuguese", "en": "English", "es": "colloquial Latin American Spanish"}
PROMPT = """You play a patient who writes to a clinic on WhatsApp. The other side of the chat is the clinic.
Who you are: {persona}
What you want: {goal}
{facts}
Write only your next message, in {language}, as this person would type it. Each line is sent as a message of its own.
Tell things as they come up, not all at once. Answer what you are asked. Agree only to what you want, and correct what
is wrong. Ask for nothing beyond your goal. When it is reached, or cannot be, call leave_chat.
{notes}"""


class LeaveChat(Tool):
    """You have nothing more to say."""

    name = "leave_chat"


class PlayedPatient:
    def __init__(self, talk: Talk, endpoint: Endpoint) -> None:
        self.talk, self.endpoint = talk, endpoint

    def play(self) -> None:
        """Time passes, and the desk takes a time, before the same message of theirs as in the script."""
        turns = self.talk.conversation.turns
        for number in range(1, MOST_MESSAGES + 1):
            if number <= len(turns):
                self.talk.set_the_scene_of(turns[number - 1], number)
            if self.talk.is_left_to_staff or not (texts := self._next_texts()):
                return
            # Only the model knows whether it meant yes, so a change need only follow its read-back.
            asked = self.talk.phone.on_the_table()
            self.talk.say(Line(texts, asked.changes if asked else ()))
        self.talk.fail(Failing.WRONG_END, f"It had not ended after {MOST_MESSAGES} messages")

    def _next_texts(self) -> list[str]:
        speakers = {"patient": messages.assistant, "clinic": messages.user, "later": messages.note}
        said = [speakers[each["from"]](each["text"]) for each in self.talk.phone.transcript if each["from"] in speakers]
        asked = messages.conversation(
            _prompt(self.talk.conversation),
            [messages.note("The chat begins."), *said],
            f"It is {timezone.localtime():%A %Y-%m-%d %H:%M} at the clinic. Write your next message.",
        )
        # Outside a `with` block the session records no usage, so the figures stay the receptionist's.
        patience = 2 * client.REQUEST_TIMEOUT
        session = client.Session(self.endpoint, None, deadline=monotonic() + patience, longest_pause=patience)
        answer = session.ask(asked, [declaration(LeaveChat)])
        return [] if answer.calls else list(filter(None, map(str.strip, answer.text.splitlines())))[:MOST_IN_A_BURST]


def _prompt(conversation: Conversation) -> str:
    start = conversation.start
    facts = [
        *(
            f"On file under your phone: {each.name}, {each.plan or 'private'}{f', born {each.born}' * bool(each.born)}."
            for each in start.patients
        ),
        *(f"A past visit: {each}." for each in start.past),
        *(f"Already booked: {each}." for each in start.visits),
    ]
    return PROMPT.format(
        persona=conversation.persona or "An ordinary patient.",
        goal=conversation.goal,
        facts="\n".join(facts),
        language=LANGUAGES[conversation.language],
        notes=messages.NOTES_EXPLAINED,
    )
