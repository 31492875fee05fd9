"""A message's formatting. We write WhatsApp's: *bold*, _italic_ and ~struck~."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

# A mark opens only at the start of a word, which leaves alone those inside addresses, sums and Pix codes.
STYLED = re.compile(r"(?<![\w*~/\\.=@&?#%+)-])([*_~])(?!\s)((?:(?!\1).)+)(?<!\s)\1(?![\w*~])")
MAY_BE_MARKDOWN = re.compile(r"[*_~#\[<&`|\\]|^\s*[+-]", re.MULTILINE)
HEADING = re.compile(r" {0,3}#{1,6} +")
BULLET = re.compile(r"^(\s*)[*+] +")
# A rule, or the line under a table's headings.
RULE = re.compile(r"[-*_=|: ]{3,}")
# Bold that models write and Markdown does not allow, such as "**Note: **bring".
LOOSE_BOLD = re.compile(r"(?<!\S)\*\*([^*\s](?:[^*]*[^*\s])?)( ?)\*\*")
MARKS = {"strong": "*", "s": "~"}


def plain(text: str) -> str:
    """For a channel with no formatting."""
    return STYLED.sub(lambda styled: plain(styled[2]), text)


def from_markdown(text: str) -> str:
    """Line by line, so that the writer's own line breaks and numbering stay."""
    if not MAY_BE_MARKDOWN.search(text):
        return text.strip()
    return "\n".join(_line(line) for line in text.splitlines() if not RULE.fullmatch(line)).strip()


def _line(line: str) -> str:
    if heading := HEADING.match(line):
        return f"*{plain(_inline(line[heading.end() :].rstrip('# ')))}*"
    if line.startswith("|"):
        line = " · ".join(cell.strip() for cell in line.strip("| ").split("|"))
    return _inline(BULLET.sub(r"\1- ", line)).rstrip()


def _inline(line: str) -> str:
    text = "".join(_pieces(_parser().parseInline(line)[0].children or []))
    return LOOSE_BOLD.sub(r"*\1*\2", text)


def _pieces(tokens: list[Token]) -> Iterator[str]:
    address, label, bold_depth = "", "", 0
    for token in tokens:
        if token.type == "link_open":
            address, label = str(token.attrs["href"]).removeprefix("mailto:").removeprefix("tel:"), ""
        elif token.type == "link_close":
            yield address if label in address else f"{label}: {address}"
            address = ""
        elif address:
            label += token.content
        elif token.type == "image":
            yield str(token.attrs["src"])
        elif token.nesting and MARKS.get(token.tag, token.markup) == "*":
            # One asterisk stays: a model that knows the channel means it as bold. WhatsApp has no bold within bold.
            bold_depth += token.nesting
            yield "*" if bold_depth == max(token.nesting, 0) else ""
        else:
            yield MARKS.get(token.tag, token.markup) if token.nesting else token.content


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
