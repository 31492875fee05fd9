"""Reading short answers, each the whole of a message."""

import re
from datetime import time

from agents.reader.vocabulary.lookup import either, own
from common.text import fold

YES = either("YES") + "|👍|✅|👌"
NO = either("NO") + "|👎"
COURTESY = either("COURTESY") + "|" + either("HELLO")
CHOOSING = either("CHOOSING") + "|" + COURTESY
CLOCK = (
    rf"(?P<at>(?:a )?{either('AT')} )?(?P<hour>[0-9]{{1,2}})(?:(?:h| )(?P<minute>[0-5][0-9]))?"
    rf"(?P<unit> ?(?:hs?|hrs?|horas?|am|pm))?(?P<half> {either('AND')} {either('HALF')})?"
)
# Every emoji counts as a word, since "ok 🤔" is no yes. Skin tones and the plainly friendly ones do not.
WORD = re.compile(r"[^\W_]+|\?|(?![🏻-🏿🙏😊🙂😀😃😄😁🥰😍😘☺❤💕💙💚🤗🙌])[\u2600-\u27bf\U0001f300-\U0001faff]")
# A longer message is not a short answer, and no pattern is tried on it.
LONGEST = 300


def words(text: str) -> str:
    """Folded words and emoji with single spaces between. A question mark counts as a word."""
    return " ".join(WORD.findall(fold(text[: LONGEST + 1])))


def _only(text: str, wanted: str, filler: str = COURTESY) -> re.Match[str] | None:
    """Match a text that says `wanted`, with nothing around it but `filler`."""
    if len(text) > LONGEST:
        return None
    # Atomic groups: alternatives overlap, and backtracking through them would take exponential time.
    around = rf"(?>(?:{filler}) )"
    return re.fullmatch(rf"{around}*?(?:{wanted}) {around}*", words(text) + " ")


def is_courtesy(text: str) -> bool:
    return bool(_only(text, COURTESY))


def only_greets(text: str) -> bool:
    """Whether it is a hello, a "how are you?" or both, which is seldom all that someone came to say."""
    opening = either("SMALL_TALK")
    return bool(_only(text.replace("?", ""), opening, f"{opening}|{COURTESY}"))


def is_plain_yes(text: str, goal: str) -> bool:
    yes = "|".join([*([either("YES_TO", goal)] if goal in own().YES_TO else []), YES, own().YES_LETTER])
    return bool(_only(text, yes, f"{yes}|{COURTESY}"))


def is_plain_no(text: str) -> bool:
    return bool(_only(text, NO, f"{NO}|{COURTESY}"))


def says_cancel(text: str) -> bool:
    return bool(_only(text, either("YES_TO", "cancel")))


def says_cannot_come(text: str) -> bool:
    return bool(_only(text, either("ONLY_CANNOT_COME")))


def says_coming(text: str) -> bool:
    return bool(_only(text, either("YES_TO", "confirm") + r"|confirm\w*", f"{YES}|{COURTESY}"))


def says_move(text: str) -> bool:
    return bool(_only(text, either("ONLY_MOVE")))


def asks_for_menu(text: str) -> bool:
    return bool(_only(text, f"0|{either('MENU')}|{either('HELLO')}"))


def chosen_number(text: str) -> int | None:
    if match := _only(text, r"(?P<number>[0-9]{1,2})", CHOOSING):
        return int(match["number"])
    ordinals = [(place + 1, either("ORDINALS", place)) for place in range(len(own().ORDINALS))]
    # Numbers as a transcript spells them. Only the patient's language counts: in English, "um" is a hesitation.
    spelled = [*ordinals, *enumerate(own().CARDINALS.split(), 1)]
    return next((number for number, word in spelled if _only(text, word, CHOOSING)), None)


def chosen_clock_times(text: str) -> list[time]:
    """The readings of a text that names only a time of day: "às 3" may be 03:00 or 15:00."""
    match = _only(text, CLOCK, CHOOSING)
    if match is None or int(match["hour"]) > 23:
        return []
    if int(match["hour"]) < 13 and not any(match[part] for part in ("at", "minute", "unit", "half")):
        return []  # more likely the number of an option that does not exist
    hour, minute, unit = int(match["hour"]), int(match["minute"] or (30 if match["half"] else 0)), match["unit"] or ""
    if "m" in unit:
        return [time(hour % 12 + (12 if "pm" in unit else 0), minute)]
    return [time(hour, minute), *([time(hour + 12, minute)] if 0 < hour < 12 else [])]
