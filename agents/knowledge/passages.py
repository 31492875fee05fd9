"""Cutting a document into passages, each of which says one thing under its headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from common.text import digest_of, split_text

LONGEST = 400
# A line shorter than this, such as an item of a list, says little without its neighbours.
SHORT = 25
LONGEST_HEADING = 80
# A PDF's lines are at least this long where the page, and not the writer, broke them.
WRAPPED = 45
SENTENCE_END = re.compile(r"(?<=[^\W\d]{4}[.!?]) (?=[^a-z])")
BULLET = re.compile(r"^[-•*–·▪●] ")
MARKED_HEADING = re.compile(r"(#{1,6}) (.+)")
# The depth of a heading that has no mark, and of a line that introduces a list.
UNMARKED, LEAD_IN = 7, 8


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    heading: str = ""
    title: str = ""
    # With no document it is a common question, which is its heading.
    document: int | None = None

    @property
    def key(self) -> str:
        return digest_of(f"{self.document}\n{self.heading}\n{self.text}")[:12]

    @property
    def place(self) -> str:
        return " › ".join(filter(None, [self.title, self.heading]))


def passages_in(text: str, title: str = "", document: int | None = None) -> Iterator[Passage]:
    for heading, lines in _sections(text):
        for paragraph in _grouped(lines):
            for part in _cut(paragraph):
                yield Passage(part, heading, title, document)


def _sections(text: str) -> Iterator[tuple[str, list[str]]]:
    """A heading with nothing under it may be a rule in capitals, so it is kept as text."""
    headings: dict[int, str] = {}
    body: list[str] = []
    lines = _unwrapped(text)
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        depth = _depth(before, line, after)
        ends_a_list = LEAD_IN in headings and body and (not line or (BULLET.match(before) and not BULLET.match(line)))
        if depth or ends_a_list:
            closed = [level for level in headings if level >= (depth or LEAD_IN)]
            yield " › ".join(headings.values()), body or [headings[level] for level in closed[-1:]]
            headings, body = {level: each for level, each in headings.items() if level not in closed}, []
        if depth:
            headings[depth] = line.strip("#*: ")
        elif line:
            body.append(BULLET.sub("", line))
    yield " › ".join(headings.values()), body or list(headings.values())[-1:]


def _unwrapped(text: str) -> list[str]:
    paragraphs: list[list[str]] = [[""]]
    for line in (" ".join(each.split()) for each in text.splitlines()):
        last = paragraphs[-1][-1]
        is_unfinished = len(last) >= WRAPPED and last[-1] not in ".!?:;" and not last.startswith("#")
        if is_unfinished and line and (line[0].islower() or last[-1] == "," or len(last.split()[-1]) <= 3):
            paragraphs[-1].append(line)
        elif line or last:
            paragraphs.append([line])
    return [" ".join(paragraph) for paragraph in paragraphs[1:]]


def _depth(before: str, line: str, after: str) -> int:
    """0 if the line is no heading."""
    if not line or len(line) > LONGEST_HEADING or BULLET.match(line):
        return 0
    if marked := MARKED_HEADING.fullmatch(line):
        return len(marked[1])
    if line.endswith(":"):
        return LEAD_IN
    is_a_title = len(line.split()) <= 6 and line[-1] not in ".!?;," and not re.search(r": |\||\d\d", line)
    stands_out = line.isupper() or (after.endswith(".") and (not before or before.endswith(".")))
    return UNMARKED if is_a_title and stands_out else 0


def _grouped(lines: list[str]) -> list[str]:
    """A question stays with its answer, and a list's short items with one another."""
    groups: list[str] = []
    for before, line in zip(["", *lines], lines, strict=False):
        belongs = before.endswith("?") or (len(line) < SHORT and not line.endswith((".", "?")))
        if groups and belongs and len(groups[-1]) < LONGEST // 2:
            groups[-1] += f"\n{line}"
        else:
            groups.append(line)
    return groups


def _cut(paragraph: str) -> list[str]:
    parts = [""]
    for sentence in SENTENCE_END.split(paragraph):
        if len(parts[-1]) + len(sentence) < LONGEST:
            parts[-1] = f"{parts[-1]} {sentence}".lstrip()
        else:
            # `split_text` copies what is left at each cut, so a text with no full stops is first cut roughly.
            rough = split_text(sentence, LONGEST * 100)
            parts += [part for each in rough for part in split_text(each, LONGEST)]
    return list(filter(None, parts))
