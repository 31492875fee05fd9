"""Turning what the dialogue writes into one line that sounds right."""

import re
from dataclasses import dataclass

HOURS = ["meia-noite", "uma", "duas", "três", "quatro", "cinco", "seis", "sete", "oito", "nove", "dez", "onze"]
# "12h" is a time of day only after "às" or "até as". Elsewhere, as in "jejum de 12h", it is a length of time.
PORTUGUESE_CLOCK = re.compile(r"\b(às |(?<=até )as )([01]?[0-9]|2[0-3])h([0-5][0-9])?\b")


@dataclass(frozen=True)
class Said:
    """`result` is for Vapi's model. `aloud` is spoken as it stands, so that the model cannot reword it."""

    result: str
    aloud: str = ""


class CannotDo(Exception):
    """A tool's error, in words that can be spoken."""


def speakable(text: str) -> str:
    lines = [" ".join(line.replace("*", "").removeprefix("• ").split()) for line in text.splitlines() if line.strip()]
    sentences = " ".join(line if line[-1] in ".?!:" else f"{line}." for line in lines)
    return PORTUGUESE_CLOCK.sub(_in_words, sentences).replace(":00 ", " ")


def _in_words(match: re.Match[str]) -> str:
    at, hour, minute = match[1], int(match[2]), int(match[3] or 0)
    minutes = "" if minute == 0 else " e meia" if minute == 30 else f" e {minute}"
    if hour == 12:
        return {"às ": "ao ", "as ": "o "}[at] + f"meio-dia{minutes}"
    part = "" if hour == 0 else " da manhã" if hour < 12 else " da tarde" if hour < 19 else " da noite"
    return f"{at.replace('s', '') if hour % 12 < 2 else at}{HOURS[hour % 12]}{minutes}{part}"
