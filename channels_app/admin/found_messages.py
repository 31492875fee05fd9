"""A message that the inbox's search found, as its row shows it."""

from dataclasses import dataclass

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from channels_app.models import Message
from channels_app.search.messages import SHORTEST_BEGINNING, WORD
from common.text import fold, words_in

BEFORE, LENGTH = 30, 140


@dataclass(frozen=True)
class FoundMessage:
    message: Message
    typed: str

    @property
    def excerpt(self) -> SafeString:
        """The text around the first word found, with each such word marked."""
        text, words = self.message.text.replace("*", ""), words_in(self.typed)
        beginnings = tuple(word for word in words[-1:] if len(word) >= SHORTEST_BEGINNING)
        found = [each for each in WORD.finditer(text) if fold(each[0]) in words or fold(each[0]).startswith(beginnings)]
        start = text.rfind(" ", 0, max(found[0].start() - BEFORE, 0)) + 1 if found else 0
        place, end, parts = start, (found[0].start() if found else 0) + LENGTH, []
        for word in (each for each in found if each.end() <= end):
            parts.append((text[place : word.start()], word[0]))
            place = word.end()
        marked = format_html_join("", "{}<mark>{}</mark>", parts)
        return format_html("{}{}{}", "…" if start else "", marked, text[place:end])
