"""Checks the model's own words before a patient sees them. Only code may announce a change or offer a time."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.utils import timezone

from agents.reader.dates import WEEKDAYS
from agents.receptionist.tools import TOOLS
from channels_app.models import Contact
from common.text import fold
from scheduling.booking.queries import appointments, upcoming_appointments
from scheduling.models import Appointment
from scheduling.models.appointment import EXPECTED

BOOKED = r"(?:re)?(?:agend|marc)ad[oa]s?|(?:reserv|confirm|garant|alter|transfer|mud)[ai]d[oa]s?"
CLAIMS = {
    "booked": re.compile(rf"\b(?:{BOOKED}|booked|(?:re)?scheduled|reserved|confirmed|moved|all set)\b"),
    "cancelled": re.compile(r"\b(?:(?:cancel|desmarc)ad[oa]s?|cancell?ed)\b"),
}
# Claims such as "I booked it". They are always false, since only code changes the calendar.
DEEDS = re.compile(
    r"\b(?:(?:re)?(?:agendei|marquei)|reservei|confirmei|cancelei|desmarquei|alterei|mudei|transferi|encaixei"
    r"|acab(?:ei|o|amos) de (?:re|des)?(?:agendar|marcar|cancelar|reservar|confirmar)"
    r"|(?:agendamento|marcacao|reserva|cancelamento|remarcacao) (?:foi |esta )?(?:feit|realizad|efetuad|concluid)[oa]"
    r"|(?:i|we)(?:'ve| have)? (?:just |now )?(?:booked|(?:re)?scheduled|reserved|moved|cancell?ed|put you down)"
    r"|(?:booking|cancellation) (?:is )?(?:done|complete))\b"
)
EXPECTING = re.compile(r"\b(?:te espero|te esperamos|esperamos voce|aguardamos voce|nos vemos|see you)\b")
OFFERING = re.compile(
    r"\b(?:(?:tenho|temos|ha|tem) (?:\w+ ){0,3}(?:horarios?|vagas?)|tenho|disponive(?:l|is)|livres?"
    r"|(?:i|we) have|available|openings?|slots?)\b"
)
# A word just before a claim that turns it into a denial, a condition or a general rule.
HEDGE = re.compile(
    r"(?:\b(?:nao|nenhuma?|nada|sem|se|caso|quando|apos|ser|sao|not|nothing|if|once|when|be|get)|n't"
    r"|\bno (?:visit|appointment|upcoming)s?)\b[^,;:]*$|\b(?:hora|do horario|your) $"
)
TECHNICAL = re.compile(rf'[{{\[]\s*"|```|</?\w+>|\b(?:\w+_id|{"|".join(TOOLS)}|traceback)\b|\bid\W{{0,3}}\d')

CLOCK = re.compile(
    r"\b(\d{1,2})(?:[:h](\d\d)h?(?: ?([ap])\.?m)?| ?([ap])\.?m|h| horas(?! de| antes))\b"
    r"|\b(?:as|at) (\d{1,2})\b(?![:h\d]| ?[ap]\.?m| horas)"
)
DAY_OF_MONTH = re.compile(
    r"\bdia (\d{1,2})\b|\b(\d{1,2}) de (?:jan|fev|mar|abr|mai|jun|jul|ago|set|out|nov|dez)"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* (\d{1,2})(?:st|nd|rd|th)?\b"
)
NUMERIC_DATE = re.compile(r"\b(\d{1,2})/(\d{1,2})\b")
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\bdr\.)(?<!\bdra\.)\s+|\n+")
DAYS_AHEAD = ["hoje|today", "(?<!depois de )amanha|tomorrow", "depois de amanha"]
RECENT = timedelta(days=30)


def objection(text: str, contact: Contact) -> str | None:
    """Why this text may not be sent, in words for the model; None if it may."""
    folded = fold(text).replace("’", "'").replace("*", "")
    if TECHNICAL.search(folded):
        return "It shows ids or technical output."
    if claims_a_deed(folded):
        return "It says that you changed the calendar, and you did not."
    for sentence in SENTENCE_END.split(folded):
        # A bare "Agendado!" is judged by the times in the rest of the text.
        scope = sentence if CLOCK.search(sentence) else folded
        claims_an_appointment = _asserts(CLAIMS["booked"], sentence) or (
            EXPECTING.search(sentence) and CLOCK.search(sentence)
        )
        if claims_an_appointment and not _describes(scope, upcoming_appointments(contact).filter(status__in=EXPECTED)):
            return "It speaks of a booked visit that the calendar does not show. Name a visit only with its real time."
        if _asserts(CLAIMS["cancelled"], sentence) and not _describes(scope, _cancelled(contact)):
            return "It speaks of a cancellation that the calendar does not show."
        offers = _asserts(OFFERING, sentence) and CLOCK.search(sentence) and not _is_a_range(sentence)
        if offers and not _describes(sentence, upcoming_appointments(contact)):
            return "It offers times. Only find_times may."
    return None


def claims_a_deed(folded: str, deeds: re.Pattern[str] = DEEDS) -> bool:
    return any(_asserts(deeds, sentence) for sentence in SENTENCE_END.split(folded))


def _asserts(pattern: re.Pattern[str], sentence: str) -> bool:
    # "Está marcado, ok?" asserts, and "Já está marcado?" only asks.
    asked_from = (
        max(sentence.rfind(","), sentence.rfind(" - "), 0) if sentence.rstrip().endswith("?") else len(sentence)
    )
    return any(
        match.start() < asked_from and not HEDGE.search(sentence[max(0, match.start() - 40) : match.start()])
        for match in pattern.finditer(sentence)
    )


def _is_a_range(sentence: str) -> bool:
    """Whether the sentence gives a range, such as opening hours, which is not an offer of a time."""
    return bool(re.search(r"\b(?:das|from|entre|between) \d", sentence))


def _cancelled(contact: Contact) -> Iterable[Appointment]:
    return appointments().filter(
        patient__contact=contact, status=Appointment.Status.CANCELLED, updated_at__gt=timezone.now() - RECENT
    )


def _describes(text: str, candidates: Iterable[Appointment]) -> bool:
    """Whether the text names a time, and every time and day in it belongs to one of these visits."""
    starts = [timezone.localtime(appointment.starts_at) for appointment in candidates]
    clocks = [_readings(match) for match in CLOCK.finditer(text)]
    named = [start for start in starts if any((start.hour, start.minute) in clock for clock in clocks)]
    if not clocks or not all(any((start.hour, start.minute) in clock for start in named) for clock in clocks):
        return False
    return _days_agree(text, named)


def _readings(match: re.Match[str]) -> set[tuple[int, int]]:
    hour, minute, half = int(match[1] or match[5]), int(match[2] or 0), match[3] or match[4]
    if half:
        return {(hour % 12 + (12 if half == "p" else 0), minute)}
    return {(hour, minute), (hour + 12, minute)}


def _days_agree(text: str, starts: list[datetime]) -> bool:
    today = timezone.localdate()
    weekdays = {number for number, names in enumerate(WEEKDAYS) if re.search(rf"\b(?:{names})\b", text)}
    ahead = {days for days, names in enumerate(DAYS_AHEAD) if re.search(rf"\b(?:{names})\b", text)}
    days = {int(next(filter(None, match.groups()))) for match in DAY_OF_MONTH.finditer(text)}
    pairs = {frozenset(map(int, pair)) for pair in NUMERIC_DATE.findall(text)}
    return (
        weekdays <= {start.weekday() for start in starts}
        and ahead <= {(start.date() - today).days for start in starts}
        and days <= {start.day for start in starts}
        and pairs <= {frozenset((start.day, start.month)) for start in starts}
    )
