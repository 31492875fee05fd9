"""Whether an answer that was heard as a yes gives a reason to doubt it. `bin/bench checks` counts its errors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from enum import StrEnum
from itertools import dropwhile

from agents.reader.agreement import words
from agents.reader.agreement.clauses import Clause, clauses_of, without
from agents.reader.agreement.likeness import chance_of_yes
from agents.reader.mentions import mentions_in
from common.text import fold

LONGEST = 2000
MOST_WORDS_IN_A_FRAGMENT = 3
# The likeness to known yeses that an answer needs: with a word of agreement, with none, and with a seeming objection.
NO_CHANCE, LEAST_CHANCE, OVERRULING_CHANCE = 0.1, 0.5, 0.8
CHANCE_WITH_NO_MODEL = 0.97
DOCTOR = re.compile(r"\b(?:dra?|(?:com|pra|e|with) (?:[oa] )?(?:dou?tora?|doctor)) (\w+)")
PARTS_OF_THE_DAY = {
    re.compile(r"\b(?:manha|(?<!acordar )cedo|cedinho|mornings?|mornin)\b"): (time.min, time(12)),
    re.compile(r"(?<!boa )(?<!mais )\b(?:tarde|tardinha)\b|(?<!good )\bafternoons?\b"): (time(12), time(19)),
    re.compile(r"(?<!boa )\bnoite\b|(?<!good )\b(?:evenings?|night)\b|\b(?:fim|final) d[ao] (?:tarde|dia)\b"): (
        time(16),
        time.max,
    ),
}


class Doubt(StrEnum):
    REFUSAL = "refusal"
    QUESTION = "question"
    OTHER_TIME = "other_time"
    OTHER_PERSON = "other_person"
    NO_AGREEMENT = "no_agreement"
    # The answer was not written to this read-back.
    ELSEWHERE = "elsewhere"


@dataclass(frozen=True)
class Proposed:
    """What was read back. Times are local."""

    goals: frozenset[str]
    today: date
    starts: Sequence[datetime]
    # The times that it gives up, if it moves something.
    leaves: Sequence[datetime] = ()
    professionals: Sequence[str] = ()
    # The phone's patients whom it does not concern, and whether it concerns someone besides the writer.
    bystanders: Sequence[str] = ()
    is_for_another: bool = False
    # The same message asks for more, whose days, people and verbs would pass for objections.
    has_more: bool = False
    # No model has heard a yes, so it is not enough that nothing speaks against one.
    needs_a_yes: bool = False
    language: str = "pt-br"


def doubt_in(answer: str, proposed: Proposed) -> Doubt | None:
    written = clauses_of(answer[:LONGEST], proposed.language, is_to_a_cancellation="cancel" in proposed.goals)
    clauses = _without_remarks(written, proposed)
    agreeing = [place for place, clause in enumerate(clauses) if _agrees(clause, proposed)]
    if proposed.has_more and agreeing:
        written = clauses = clauses[: agreeing[0] + 1]
    if any(_names_someone_else(clause, proposed) for clause in clauses):
        return Doubt.OTHER_PERSON
    if any(_names_another_time(clause, proposed) for clause in clauses):
        return Doubt.OTHER_TIME
    if _says_stop(written, proposed):
        return Doubt.REFUSAL
    chance = chance_of_yes(written, proposed.goals)
    if _refuses(clauses, agreeing, proposed):
        is_a_remark = chance > OVERRULING_CHANCE and _is_only_talk_after_a_yes(clauses, agreeing, proposed)
        return None if is_a_remark else Doubt.REFUSAL
    if proposed.needs_a_yes and not _is_clearly_a_yes(clauses, agreeing, proposed, chance):
        return Doubt.NO_AGREEMENT
    if agreeing:
        is_plain = all(_says_only_yes(clause, proposed) or clause.is_a_question for clause in clauses)
        return None if is_plain or chance > NO_CHANCE else Doubt.NO_AGREEMENT
    if any(clause.is_a_question for clause in clauses):
        return Doubt.QUESTION
    has_a_word = "cancel" not in proposed.goals or any(_acts(clause, proposed) for clause in clauses)
    return None if has_a_word and chance > LEAST_CHANCE else Doubt.NO_AGREEMENT


def _is_clearly_a_yes(clauses: list[Clause], agreeing: list[int], proposed: Proposed, chance: float) -> bool:
    """Some clause says yes and little else, or opens with a yes. Before a question, a mere "ok" may mean "I see"."""
    verbs = "|".join(action.pattern for action in _actions(proposed))
    opening = re.compile(rf"(?:(?:{words.FILLER.pattern}) ){{0,2}}(?:sim|yes|pode (?:sim|ser|{verbs}))")
    clear = [clauses[at] for at in agreeing if _says_only_yes(clauses[at], proposed) or opening.match(clauses[at].rest)]
    if any(clause.is_a_question for clause in clauses):
        return any(_is_firm(clause, proposed) for clause in clear)
    return bool(clear) or (bool(agreeing) and chance > CHANCE_WITH_NO_MODEL)


def _is_only_talk_after_a_yes(clauses: list[Clause], agreeing: list[int], proposed: Proposed) -> bool:
    """Some clause only agrees, and none turns against it."""
    keeping = words.TAKING_BACK["cancel"] if "cancel" in proposed.goals else words.UNWILLING
    agrees = any(_says_only_yes(clauses[place], proposed) for place in agreeing)
    return agrees and not any(turn.search(each.rest) for turn in (keeping, words.HOLDING_BACK) for each in clauses)


def _says_stop(clauses: list[Clause], proposed: Proposed) -> bool:
    """As in "não cancela", or in a last word of "espera". No likeness to other yeses outweighs these."""
    verbs = "|".join(action.pattern for action in _actions(proposed))
    is_forbidden = any(
        re.search(rf"\b(?:nao|dont|do not) (?:(?:e pra|pode|quero|precisa) )?(?:{verbs})", each.rest)
        for each in clauses
    )
    return is_forbidden or any(words.STOP.fullmatch(clause.rest) for clause in clauses[-1:])


def _refuses(clauses: list[Clause], agreeing: list[int], proposed: Proposed) -> bool:
    # "Tá caro, mas pode marcar": a grumble counts for nothing once a go-ahead follows it.
    settled = max((place for place, clause in enumerate(clauses) if _is_a_go_ahead(clause, proposed)), default=0)
    if any(_objects(clause, proposed, is_settled=place < settled) for place, clause in enumerate(clauses)):
        return True
    is_explicit = any(_acts(clauses[place], proposed) or "sim" in clauses[place].spelled.split() for place in agreeing)
    return not is_explicit and any(_is_an_excuse(clause, proposed) for clause in clauses[settled:])


def _actions(proposed: Proposed) -> list[re.Pattern[str]]:
    return [words.ACTION.get(goal, words.ACTION["book"]) for goal in sorted(proposed.goals)]


def _acts(clause: Clause, proposed: Proposed) -> bool:
    return any(action.search(clause.rest) for action in _actions(proposed))


def _is_an_excuse(clause: Clause, proposed: Proposed) -> bool:
    is_an_aside = clause.is_a_question or words.ASIDE.search(clause.spelled) or _explains_a_move(clause, proposed)
    return not (is_an_aside or _says_only_yes(clause, proposed)) and bool(
        words.EXCUSE.search(without(clause.rest, *_actions(proposed)))
    )


def _says_only_yes(clause: Clause, proposed: Proposed) -> bool:
    rest = without(clause.rest, *_actions(proposed), words.YES, words.FILLER)
    return set(rest.split()) <= _names(proposed.professionals)


def _agrees(clause: Clause, proposed: Proposed) -> bool:
    """A word such as "pode" or "bom" agrees alone, and in a longer clause only beside the verb or as its opening."""
    text, is_asking = clause.rest, clause.is_a_question
    acts = _acts(clause, proposed)
    if _says_only_yes(clause, proposed):
        has_a_tag = re.search(r"\b(?:ta|ne|viu|ok|ta bom)$", text) and acts
        return bool(
            (acts or words.YES.search(text) or words.YES_BY_DENIAL.search(clause.spelled))
            and (has_a_tag or not is_asking)
        )
    openings = "sim|yes|ok|pode sim|perfeito|fechado|claro" + ("" if is_asking else "|isso|fine by")
    if re.match(rf"(?:(?:{words.FILLER.pattern}) ){{0,3}}?(?:{openings})\b", text):
        return True
    return not is_asking and bool(
        (acts and not words.HAS_A_SUBJECT.match(text))
        or re.search(
            r"\b(?:ta|fica|ficou|is|thats|sounds) (?:bom|otimo|perfeito|certo|fine|great|perfect|good)\b", text
        )
    )


def _is_a_go_ahead(clause: Clause, proposed: Proposed) -> bool:
    is_explicit = _acts(clause, proposed) or re.search(
        r"\b(?:pode|serve|sim|yes|tudo bem|ta bom|fine|mas ok)\b", clause.rest
    )
    return bool(
        is_explicit
        and not clause.is_a_question
        and _says_only_yes(clause, proposed)
        and not _has_an_objection(clause, proposed)
    )


def _is_firm(clause: Clause, proposed: Proposed) -> bool:
    """A "sim" or a "pode marcar". A mere "ok" may open a refusal."""
    is_explicit = _acts(clause, proposed) or {"sim", "yes", "isso", "pode"} & set(clause.rest.split())
    return bool(is_explicit and _agrees(clause, proposed) and not _has_an_objection(clause, proposed))


def _without_remarks(clauses: list[Clause], proposed: Proposed) -> list[Clause]:
    """After a firm yes people chat, and give reasons full of "não" and other days. Those who take it back say so."""
    firm = next((place for place, clause in enumerate(clauses) if _is_firm(clause, proposed)), len(clauses))
    if firm == len(clauses):
        return clauses
    if not _is_bare(clauses[firm], proposed, 0) and any(words.STOP.fullmatch(each.rest) for each in clauses[:firm]):
        return clauses
    before = [clause for clause in clauses[:firm] if _is_bare(clause, proposed, 0) or _sets_terms(clause)]
    after = dropwhile(lambda clause: not _may_take_it_back(clause, proposed), clauses[firm + 1 :])
    return [*before, clauses[firm], *after]


def _sets_terms(clause: Clause) -> bool:
    return bool(words.TERMS.search(clause.rest) or DOCTOR.search(clause.spelled))


def _is_bare(clause: Clause, proposed: Proposed, most_words: int) -> bool:
    return len(without(clause.rest, words.FILLER, words.YES, *_actions(proposed)).split()) <= most_words


def _may_take_it_back(clause: Clause, proposed: Proposed) -> bool:
    """By a word that turns, or by being too bare to be a remark, as in "sim, às 16h" or "sim, não dá"."""
    is_bare = _is_bare(clause, proposed, MOST_WORDS_IN_A_FRAGMENT)
    reasons = (words.EXPLAINING, *[words.REASON] * ("cancel" in proposed.goals))
    is_a_reason = any(reason.search(clause.spelled) for reason in reasons)
    turns = (
        words.SECOND_THOUGHT,
        words.CONDITION,
        *(words.TAKING_BACK.get(goal, words.OBJECTION) for goal in proposed.goals),
    )
    return (is_bare and not is_a_reason) or any(turn.search(clause.rest) for turn in turns)


def _objects(clause: Clause, proposed: Proposed, *, is_settled: bool) -> bool:
    text = clause.rest
    if (_explains_a_move(clause, proposed) or _favours_it(clause, proposed)) and not words.CONDITION.search(text):
        return False
    if words.CONDITION.search(text) or (words.ANOTHER.search(text) and not (is_settled and _is_a_wish(clause))):
        return True
    if is_settled:
        return False
    if clause.is_a_question and not re.search(r"\b(?:nao|no|not|mas|but|antes|first|before|certeza|sure)\b", text):
        return False
    return _has_an_objection(clause, proposed)


def _has_an_objection(clause: Clause, proposed: Proposed) -> bool:
    if words.HOLDING_BACK.search(clause.rest):
        return True
    text = without(clause.rest, *_actions(proposed))
    if _says_only_yes(clause, proposed):
        text = re.sub(r"\b(?:mas|but|so)\b", "", text)
    # In Portuguese, "no" is only "in the".
    text = re.sub(r"\bno (?=(?:[a-z]+[aoe]|pix|dia|lugar|wpp|zap|\d+)\b)(?!thanks|please|more|sure|the\b)", "", text)
    text = re.sub(r"\b(?:passar|passo) (?=com|em|pel)", "", text)
    against = (words.AGAINST[goal] for goal in proposed.goals if len(proposed.goals) == 1 and goal in words.AGAINST)
    return any(pattern.search(text) for pattern in (words.OBJECTION, *against))


def _favours_it(clause: Clause, proposed: Proposed) -> bool:
    """As in "prefiro quinta" or "15h em vez de 9h", when those are what was read back."""
    found = re.match(
        r"\W*(?:eu )?prefiro (.+)|(.+) (?:em vez|ao inves|e melhor (?:do )?que|instead of) ", clause.written
    )
    named = mentions_in(found[1] or found[2]) if found and "cancel" not in proposed.goals else None
    if named is None or not (named.names_a_day or named.clocks) or len(without(named.text, words.FILLER)) > 1:
        return False
    clocks = {start.time() for start in proposed.starts}
    is_its_time = all(clocks & clock.readings for clock in named.clocks)
    return is_its_time and named.days_are_among(list(proposed.starts), proposed.today)


def _is_a_wish(clause: Clause) -> bool:
    """As in "preferia de manhã", which gives way to the go-ahead after it."""
    return bool(
        re.search(r"\b(?:preferia|queria|preferred|id (?:have|rather)|would have|was hoping)\b", clause.spelled)
    )


def _explains_a_move(clause: Clause, proposed: Proposed) -> bool:
    """As in "sexta eu não consigo mesmo", of the day that it leaves."""
    named = mentions_in(clause.written)
    is_a_reason = re.search(
        r"\b(?:nao (?:consigo|posso|da|ia|vou|perco)|cant|viaj\w+|reuniao|tenho|trabalho|esquece)\b", clause.spelled
    )
    return bool(
        is_a_reason
        and named.names_a_day
        and proposed.leaves
        and named.days_are_among(list(proposed.leaves), proposed.today)
    )


def _names_another_time(clause: Clause, proposed: Proposed) -> bool:
    if (words.ASIDE.search(clause.spelled) and not _agrees(clause, proposed)) or _is_a_wish(clause):
        return False
    if clause.rest != clause.spelled and not clause.rest and "cancel" in proposed.goals:
        return False
    named, starts = mentions_in(clause.written), list(proposed.starts)
    is_a_remark = not (named.clocks or _is_bare(clause, proposed, 0) or words.STAYING.search(clause.rest))
    is_leaving = is_a_remark or words.LEAVING.search(re.sub(r"\bde (?:manha|tarde|noite)", "", clause.spelled))
    if is_leaving and not _goes_back(clause, proposed):
        starts += proposed.leaves
    clocks = {start.time() for start in starts}
    parts = [span for part, span in PARTS_OF_THE_DAY.items() if part.search(named.text)]
    return (
        not named.days_are_among(starts, proposed.today)
        or any(clocks.isdisjoint(clock.readings) for clock in named.clocks)
        or any(not any(begins <= clock < ends for clock in clocks) for begins, ends in parts)
    )


def _goes_back(clause: Clause, proposed: Proposed) -> bool:
    """As in "de quinta pra sexta", when the move is from Friday."""
    *before, destination = re.split(r"\b(?:pra|para|pro|to)\b", clause.written)
    if re.search(r"\b(?:confirm\w+|fica|quero|fico com) [ao] d[eao]", clause.spelled):
        return True
    return bool(before) and not mentions_in(destination).days_are_among(list(proposed.starts), proposed.today)


def _names(people: Sequence[str]) -> set[str]:
    return {word for name in people for word in re.findall(r"[a-z]+", fold(name))}


def _names_someone_else(clause: Clause, proposed: Proposed) -> bool:
    ours = _names(proposed.professionals)
    doctors = [name for name in DOCTOR.findall(clause.spelled) if without(name, words.FILLER, words.YES)]
    if any(not any(name[1:5] in known for known in ours) for name in doctors):
        return True
    stems = "|".join(_first_name_stem(name) for name in proposed.bystanders)
    named = stems and re.search(
        rf"\b(?:pra|d[aeo]|for|under|nome|e|its|so|tambem) (?:[oa] )?(?:{stems})|\b(?:{stems})\w*s\b", clause.spelled
    )
    return bool(named or (words.SOMEONE_ELSE.search(clause.spelled) and not proposed.is_for_another))


def _first_name_stem(name: str) -> str:
    """ "Pedro" gives "pedr", which finds "Pedrinho" too."""
    first = re.sub(r"[^a-z]", "", fold(name.partition(" ")[0])) or "\\0"
    return first[:-1] if len(first) > 4 else rf"{first}\b"
