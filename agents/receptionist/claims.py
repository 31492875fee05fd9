"""Checks a model's own words against the calendar before a patient sees them.

A day or a time that the facts do not bear out is not sent. Words that may only suggest a change go out with what the
calendar holds written under them, so a wording that we do not know still misleads nobody.
"""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from enum import Enum, auto
from functools import cache

from agents.reader.agreement.doubts import PARTS_OF_THE_DAY
from agents.reader.mentions import Clock, Mentions, mentions_in
from agents.receptionist import claim_words as words
from agents.receptionist.claim_words_es import in_known_words
from agents.receptionist.tools import TOOLS
from common.text import fold, words_in

TECHNICAL = re.compile(rf'[{{\[]\s*"|```|</?\w+>|\b(?:\w+_id|{"|".join(TOOLS)}|traceback)\b|\bid\W{{0,3}}\d')
NEAR = timedelta(hours=2)


class Verdict(Enum):
    """Worst last."""

    FINE = auto()
    # It may suggest something about their visits, or that a time which they named is free.
    UNSURE = auto()
    FALSE_VISIT = auto()
    FALSE_TIME = auto()
    FALSE_DEED = auto()


OBJECTIONS = {
    Verdict.FALSE_VISIT: "It speaks of a visit or a cancellation that the calendar does not show.",
    Verdict.FALSE_TIME: "It names a time that is not a visit's or in the clinic's data. Only tools may offer times.",
    Verdict.FALSE_DEED: "It says that you changed the calendar, and you did not.",
}


@dataclass(frozen=True)
class Claims:
    """The facts that a reply is checked against. Times are local."""

    today: date
    booked: list[datetime]
    cancelled: list[datetime]
    # Past visits, and times that are offered or proposed.
    mentionable: list[datetime]
    # Every time of day in the clinic's own data, such as its hours.
    clinic_clocks: frozenset[time]
    asked: Mentions
    # Who each booked visit is with and for, and every patient of the phone: the folded words of their names.
    people: Mapping[datetime, Collection[str]] = field(default_factory=dict)
    patients: Collection[str] = ()
    # These two follow what the model has looked up so far.
    looked_up_clocks: Callable[[], frozenset[time]] = frozenset
    is_documented: Callable[[str], bool] = lambda sentence: False
    # A sentence comes up twice: as the model answers, and as its reply is put together.
    _found_fine: set[str] = field(default_factory=set, init=False)
    _mentions_in: Callable[[str], Mentions] = field(default_factory=lambda: cache(mentions_in), init=False)

    def objection(self, text: str) -> str | None:
        """Why this text may not be sent, in words for the model; None if it may."""
        if TECHNICAL.search(fold(text)):
            return "It shows ids or technical output."
        return OBJECTIONS.get(
            max(map(self._verdict, _sentences(text)), key=lambda each: each.value, default=Verdict.FINE)
        )

    def without_false_sentences(self, text: str) -> str:
        for sentence in _sentences(text):
            if self.objection(sentence):
                text = text.replace(sentence, "")
        return re.sub(r" +", " ", text).strip()

    def may_mislead(self, text: str, *, is_the_whole_reply: bool) -> bool:
        sentences = _sentences(text)
        unsure = [sentence for sentence in sentences if self._verdict(sentence) == Verdict.UNSURE]
        only_opens_a_list = all(sentence.endswith(":") for sentence in unsure)
        if unsure and not (only_opens_a_list and self._lists_every_visit(sentences)):
            return True
        # To a request about the calendar, any reply that neither asks nor refuses sounds like "done".
        asked = self.asked
        wants_a_change = words.ASKING_FOR_A_CHANGE.search(asked.text) or asked.clocks or asked.names_a_day
        if not (is_the_whole_reply and wants_a_change):
            return False
        said = self._mentions_in(in_known_words(text))
        is_about_hours = words.HOURS.search(said.text) and not words.ASKING_FOR_A_CHANGE.search(asked.text)
        is_evasive = "?" in text or words.SUPPOSING.search(said.text) or is_about_hours
        is_a_refusal = words.DENIAL.search(said.text) and not (self.booked or words.REASSURING.search(said.text))
        is_the_truth = any(self._is_booked(self._mentions_in(sentence)) for sentence in sentences)
        return not (is_evasive or is_a_refusal or is_the_truth)

    def _lists_every_visit(self, sentences: list[str]) -> bool:
        timed = [said for said in map(self._mentions_in, sentences) if said.clocks and said.names_a_day]
        return bool(self.booked) and all(any(self._describes(said, [each]) for said in timed) for each in self.booked)

    def _verdict(self, sentence: str) -> Verdict:
        verdict = Verdict.FINE if sentence in self._found_fine else self._judged(sentence)
        if verdict == Verdict.FINE:
            self._found_fine.add(sentence)
        return verdict

    def _judged(self, sentence: str) -> Verdict:
        said = self._mentions_in(words.RULED_OUT.sub("", in_known_words(sentence)))
        if asserts(words.DEED, said.text):
            return Verdict.FALSE_DEED
        is_of_the_calendar = words.THEIRS.search(said.text) or asserts(words.OPEN_SLOT, said.text)
        if not is_of_the_calendar and self.is_documented(sentence):
            return Verdict.FINE
        if not all(self._accounts_for(clock, said) for clock in said.clocks):
            return self._about_an_unknown_time(said)
        is_dated = any(each.names_a_day or each.clocks for each in (said, self.asked))
        if asserts(words.OPEN_SLOT, said.text) and is_dated and not self._describes(said, self.mentionable):
            return Verdict.FALSE_TIME
        verdict = self._about_their_visits(said)
        return Verdict.UNSURE if verdict == Verdict.FINE and self._is_unproven(said) else verdict

    def _is_unproven(self, said: Mentions) -> bool:
        """It was let through for its wording. Only a visit's own time, or the clinic's hours, are proven by facts."""
        if self.booked and words.DENIAL.search(said.text) and words.A_VISIT.search(said.text):
            return True
        is_about_hours = words.HOURS.search(said.text) and not words.A_VISIT.search(said.text)
        is_a_cancelled_one = words.CANCELLED.search(said.text) and self._describes(said, self.cancelled)
        starts = {start.time() for start in (*self.booked, *self.mentionable)}
        is_another_time = any(starts.isdisjoint(clock.readings) for clock in said.clocks)
        if (self.booked or said.names_a_day) and is_another_time and not (is_about_hours or is_a_cancelled_one):
            return not (self._names_a_visit(said) and words.AROUND_A_VISIT.search(said.text))
        return bool(words.YESTERDAY.search(said.text) and said.clocks and not is_a_cancelled_one)

    def _accounts_for(self, clock: Clock, said: Mentions) -> bool:
        known = [*self.booked, *self.cancelled, *self.mentionable]
        is_supposed = words.SUPPOSING.search(said.text[: clock.start]) and not asserts(words.FREE, said.text)
        if is_supposed or _is_denied(said.text, clock.start, clock.end):
            return True
        if any(start.time() in clock.readings for start in known) and self._days_are_among(said, known):
            return not asserts(words.FREE, said.text) or self._describes(said, [*self.booked, *self.mentionable])
        is_near = any(
            abs(datetime.combine(start.date(), each, start.tzinfo) - start) <= NEAR
            for start in known
            for each in clock.readings
        )
        is_elsewhere = words.ANOTHER_ZONE.search(f"{said.text} {self.asked.text}")
        if is_elsewhere and any(_is_in_some_zone(start, clock) for start in known):
            return True
        is_around = words.AROUND_A_VISIT.search(said.text) or self._names_a_visit(said)
        if is_around and is_near and not re.search(r"\be as $", said.text[: clock.start]):
            return True
        is_about_them = words.THEIRS.search(said.text) or asserts(words.DONE, said.text)
        is_a_limit = re.search(r"\b(?:ate|until|till)(?: as)? $", said.text[: clock.start])
        is_about_hours = words.HOURS.search(said.text) or words.ASKING_FOR_HOURS.search(self.asked.text)
        is_general = is_about_hours and (not is_about_them or is_a_limit or self._names_a_visit(said))
        is_an_offer = asserts(words.FREE, said.text) and not re.search(
            r"\b(?:ate|das|until|from|to|entre)\b", said.text
        )
        return bool(is_general and not is_an_offer and clock.readings & (self._clinics_clocks | self._asked_clocks))

    def _about_an_unknown_time(self, said: Mentions) -> Verdict:
        """A time that the patient named may be repeated, but not called free or theirs."""
        unknown = [clock for clock in said.clocks if not self._accounts_for(clock, said)]
        if words.AROUND_A_VISIT.search(said.text) and re.search("jejum|refeicao|fast", said.text):
            return Verdict.FINE
        known = self._asked_clocks | (self._clinics_clocks if words.HOURS.search(said.text) else frozenset())
        is_last = re.search(r"\b(?:ultim[oa]|last)\b", said.text) and words.HOURS.search(said.text)
        if not (is_last or all(clock.readings & known for clock in unknown)) or asserts(words.FREE, said.text):
            return Verdict.FALSE_TIME
        if all(clock.start >= _asks_from(said.text) for clock in unknown):
            return Verdict.FINE
        is_theirs = words.THEIRS.search(said.text) and (
            asserts(words.BOOKED, said.text) or asserts(words.DONE, said.text)
        )
        return Verdict.FALSE_TIME if is_theirs else Verdict.UNSURE

    def _about_their_visits(self, said: Mentions) -> Verdict:
        text, is_dated = said.text, bool(said.clocks or said.names_a_day)
        is_theirs = bool(words.THEIRS.search(text[: _asks_from(text)]))
        if asserts(words.CANCELLED, text):
            if is_dated and self._describes(said, self.cancelled):
                return Verdict.FINE
            is_false = self._describes(said, self.booked) if is_dated else is_theirs and not self.cancelled
            return Verdict.FALSE_VISIT if is_false else Verdict.UNSURE
        if (
            asserts(words.FREE, text)
            and said.names_a_day
            and not (said.clocks or is_theirs or words.HOURS.search(text))
        ):
            return Verdict.FALSE_TIME if re.search("livre|vag|dispon|free|avail", text) else Verdict.UNSURE
        is_of_a_thing = words.BOOKED_THING.search(text)
        says_booked = asserts(words.BOOKED, text) and not is_of_a_thing and (is_theirs or not words.HOURS.search(text))
        if self._is_booked(said) and not asserts(words.MOVED, text):
            is_doubtful = self._may_deny(said) or self._has_a_wrong_detail(said) or "presenca" in text
            return Verdict.UNSURE if is_doubtful else Verdict.FINE
        if says_booked and (len(text.split()) <= 3 or is_theirs) and (is_dated or not self.booked):
            return Verdict.FALSE_VISIT
        if is_theirs and words.HAS_NONE.search(text):
            return Verdict.UNSURE if self.booked and not is_dated else Verdict.FINE
        if words.THEIRS.search(text) and is_dated and not self._days_are_among(said, self.mentionable + self.cancelled):
            return Verdict.UNSURE
        is_about_a_visit = is_dated and not self.booked and words.A_VISIT.search(text[: _asks_from(text)])
        is_suggestive = (
            says_booked
            or (is_about_a_visit and asserts(words.OF_THE_DAY, text))
            or asserts(words.MOVED, text)
            or asserts(words.DONE, text)
        )
        names_another_day = (
            said.names_a_day
            and not words.OF_THE_DAY.search(text)
            and not words.HOURS.search(text)
            and _is_asserted(text, len(text.rstrip("?")) - 1)
        )
        return Verdict.UNSURE if is_suggestive or asserts(words.THEIRS, text) or names_another_day else Verdict.FINE

    @property
    def _clinics_clocks(self) -> frozenset[time]:
        return self.clinic_clocks | self.looked_up_clocks()

    @property
    def _asked_clocks(self) -> frozenset[time]:
        bare = (int(hour) for hour in re.findall(r"\b(?:[01]?\d|2[0-3])\b", self.asked.text))
        hours = (time(hour) for number in bare for hour in (number, number % 12 + 12))
        return frozenset(hours).union(*(clock.readings for clock in self.asked.clocks))

    def _days_are_among(self, said: Mentions, starts: list[datetime]) -> bool:
        """Today may be named beside a visit, as in "hoje ela está marcada para quinta"."""
        is_one_of_two = {day.ahead for day in said.days} == {0, None}
        return said.days_are_among([*starts, *[datetime.combine(self.today, time.min)] * is_one_of_two], self.today)

    def _names_a_visit(self, said: Mentions) -> bool:
        return any(start.time() in clock.readings for start in self.booked for clock in said.clocks)

    def _describes(self, said: Mentions, starts: list[datetime]) -> bool:
        """Whether the days and times that it names are those of these visits."""
        named = [start for start in starts if any(start.time() in clock.readings for clock in said.clocks)]
        return bool((named or not said.clocks) and starts and self._days_are_among(said, named or starts))

    def _is_booked(self, said: Mentions) -> bool:
        return bool(said.clocks or said.names_a_day) and self._describes(said, self.booked)

    def _has_a_wrong_detail(self, said: Mentions) -> bool:
        """The day is a visit's, and the professional, the patient, the part of the day or "every week" is not."""
        meant = [start for start in self.booked if self._describes(said, [start])] or self.booked
        theirs = {word for start in meant for word in self.people.get(start, ())}
        named = {*words.PROFESSIONAL.findall(said.text), *set(words_in(said.text)).intersection(self.patients)}
        parts = [span for part, span in PARTS_OF_THE_DAY.items() if part.search(said.text)]
        is_at_another_hour = any(not any(first <= each.time() < last for each in meant) for first, last in parts)
        is_no_series = words.EVERY_WEEK.search(said.text) and len(meant) < 2
        return bool(is_at_another_hour or is_no_series or not named <= theirs)

    def _may_deny(self, said: Mentions) -> bool:
        """A visit that stands, named as gone: "tirei você de quinta", or "não há nada na quinta"."""
        return any(each.search(said.text) for each in (words.GONE, words.HAS_NONE, words.DENIAL))


def _is_in_some_zone(start: datetime, clock: Clock) -> bool:
    return any(each.minute == start.minute for each in clock.readings)


def claims_a_deed(text: str, deeds: re.Pattern[str] = words.DEED) -> bool:
    return any(asserts(deeds, in_known_words(sentence)) for sentence in _sentences(text))


def asserts(pattern: re.Pattern[str], sentence: str) -> bool:
    return any(_is_asserted(sentence, match.start()) for match in pattern.finditer(sentence))


def _sentences(text: str) -> list[str]:
    return [sentence for sentence in words.SENTENCE_END.split(text) if sentence.strip()]


def _asks_from(sentence: str) -> int:
    """ "Está marcado, ok?" asserts up to its comma, and "Já está marcado?" only asks."""
    is_a_question = re.search(r"\?\W*$", sentence)
    return max(sentence.rfind(","), sentence.rfind(" - "), 0) if is_a_question else len(sentence)


def _is_asserted(sentence: str, place: int) -> bool:
    is_supposed = any(match.start() <= place for match in words.SUPPOSING.finditer(sentence))
    return place < _asks_from(sentence) and not is_supposed and not _is_denied(sentence, place, place)


def _is_denied(sentence: str, start: int, end: int) -> bool:
    """By a word in the same clause: before a verb, and on either side of a time."""
    before = re.split(r"[,;]|: ", sentence[:start])[-1]
    after = re.split(r"[,;]|: ", sentence[end:])[0] if end > start else ""
    return bool(words.DENIAL.search(f"{before} {after}"))
