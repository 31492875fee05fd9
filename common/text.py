import hashlib
import re
import unicodedata
from collections.abc import Sequence
from itertools import filterfalse

NAME_SUFFIX = re.compile(r"(?:[js]r|junior|filh[oa]|net[oa]|ii+|iv|m\.?d|ph\.?d|dds|esq|dra?|mae|pai)\b")


def storable(text: str) -> str:
    """Drop what JSON can carry and a database cannot: NUL and halves of surrogate pairs."""
    return text.replace("\0", "").encode(errors="replace").decode()


def fold(text: str) -> str:
    """Lower-case and strip accents, so that "Não" and "nao" compare equal."""
    if text.isascii():
        return text.lower()
    return "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFKD", text.casefold())))


def words_in(text: str) -> list[str]:
    """The folded words, with no punctuation or emoji."""
    return re.findall(r"[^\W_]+", fold(text))


def given_name_first(name: str) -> str:
    """ "Whitfield, Nora" is "Nora Whitfield". "John Smith, Jr." and "Ana, mãe do João" stay as they are."""
    surname, _comma, given = (part.strip() for part in name.partition(","))
    words = given.split()
    is_a_name = 0 < len(words) <= 4 and "," not in given and (words[0][0].isupper() or name.islower())
    return f"{given} {surname}" if surname and is_a_name and not NAME_SUFFIX.match(fold(given)) else name


def split_text(text: str, limit: int) -> list[str]:
    """Cut `text` into parts of at most `limit` characters, between paragraphs, lines or words where it can."""
    parts = []
    while len(text) > limit:
        breaks = (text.rfind(separator, limit // 2, limit) for separator in ("\n\n", "\n", " "))
        cut = next((position for position in breaks if position > 0), limit)
        parts.append(text[:cut].rstrip())
        text = text[cut:].lstrip()
    return [part for part in [*parts, text] if part] or [""]


def numbered(text: str, options: Sequence[str]) -> str:
    lines = "\n".join(f"{number}. {label}" for number, label in enumerate(options, 1))
    return f"{text}\n\n{lines}".strip()


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def digest_of(secret: str) -> str:
    """What is stored in place of a random secret."""
    return hashlib.sha256(secret.encode()).hexdigest()


def whole_number(typed: str) -> int:
    """The whole number that was typed, or 0 for any other text."""
    return int(typed) if typed.isascii() and typed.isdecimal() and len(typed) < 16 else 0
