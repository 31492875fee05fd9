"""Putting a model's words and ours into one message."""

import re

from common.text import fold, paragraphs


def ends_on_a_question(text: str) -> bool:
    return bool(re.search(r"\?\W*$", text))


def said_once(opening: str, ours: str) -> str:
    """Both, without a paragraph of ours that repeats an earlier one, or a sentence of the opening that ours holds."""
    kept: list[str] = []
    for paragraph in ours.split("\n\n"):
        if not any(_holds(earlier, paragraph) for earlier in kept):
            kept.append(paragraph)
    sentences = re.split(r"(?<=[.!?\n]) ?(?=[^\W\d_a-z])", opening) if ours else []
    for sentence in sentences:
        if len(sentence.split()) > 2 and _holds(ours, sentence):
            opening = opening.replace(sentence, "")
    return paragraphs(opening.strip(), *kept)


def _holds(text: str, part: str) -> bool:
    whole, wanted = (" ".join(re.findall(r"\w+", fold(each))) for each in (text, part))
    return f" {wanted} " in f" {whole} "
