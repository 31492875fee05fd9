"""Putting a model's words and ours into one message."""

import re

from common.text import fold, paragraphs


def ends_on_a_question(text: str) -> bool:
    return bool(re.search(r"\?\W*$", text))


def said_once(opening: str, ours: str) -> str:
    """Both, without a paragraph of ours that repeats an earlier one, or a sentence of the opening that ours holds."""
    kept: list[str] = []
    for paragraph in ours.split("\n\n"):
        if not _repeats(paragraph, kept):
            kept.append(paragraph)
    sentences = re.split(r"(?<=[.!?\n]) ?(?=[^\W\d_a-z])", opening) if ours else []
    for sentence in sentences:
        if len(sentence.split()) > 2 and _holds(ours, sentence):
            opening = opening.replace(sentence, "")
    return paragraphs(opening.strip(), *kept)


def _repeats(paragraph: str, earlier: list[str]) -> bool:
    """What a question is about always stands under it, even if a list above has named the same visit."""
    if earlier and earlier[-1].endswith("?"):
        return False
    return paragraph in earlier if "\n" in paragraph else any(_holds(each, paragraph) for each in earlier)


def _holds(text: str, part: str) -> bool:
    whole, wanted = (" ".join(re.findall(r"\w+", fold(each))) for each in (text, part))
    return f" {wanted} " in f" {whole} "
