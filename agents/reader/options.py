"""An option that the patient types out, in place of its number."""

from rapidfuzz import fuzz, process

from agents.dialogue.requests import Request
from agents.models import Question
from agents.reader.scene import Scene
from common.text import words_in

LEAST_LIKENESS = 90


def option_named(scene: Scene) -> Request | None:
    """A yes is left out: it has its own check."""
    question = scene.turn.question
    if question is None or question.kind in (Question.Kind.OFFER, Question.Kind.NAME):
        return None
    labels = [" ".join(words_in(label)) for label in question.message.details.get("choices", [])]
    said = " ".join(words_in(scene.turn.text[:200]))
    alike = process.extract(said, labels, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS, limit=2)
    if "?" in scene.turn.text or not alike or (len(alike) > 1 and alike[0][1] < 100):
        return None
    option = Request.model_validate(question.options[alike[0][2]])
    is_a_yes = option.goal in ("accept", "decline", "confirm", "take_offer", "wrong_number")
    return None if is_a_yes and not (alike[0][1] == 100 and option.goal != "accept") else option
