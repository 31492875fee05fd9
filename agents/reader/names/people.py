"""Which patient a message speaks of: one on this phone, a relative, or someone who is named for the first time."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from agents.dialogue.changes.who import full_name
from agents.reader.mentions import mentions_in
from agents.reader.names import directory
from agents.reader.names.sounds import sound_of
from agents.reader.vocabulary.lookup import either, listed, pattern, says
from common.text import fold, words_in
from scheduling.models import Patient
from scheduling.patients.names import NAME_WORD, PARTICLES

GROWN_UP = 18
MOST_WORDS_IN_A_NAME = 6


def first_names(patients: list[Patient]) -> set[str]:
    return {fold(patient.first_name) for patient in patients}


def names_introduced(written: str) -> set[str]:
    """The words of the names in it, so that "meu filho Caio" is not taken for Dr. Caio."""
    relatives = re.findall(
        rf"\b(?:{either('CHILD')}|{either('RELATIVE')}|{either('OWN_NAME')}) (?:[aoe] )?(\w+)", fold(written)
    )
    return {*relatives, *(word for name, _is_their_own in _names_introduced_in(written) for word in words_in(name))}


def name_given(written: str) -> str | None:
    """The answer to "what is the patient's name?", which may go on to say more."""
    introduced = (name for name, _is_their_own in _names_introduced_in(written))
    parts = (part for part in re.split(r"[,;\n(]|\d| - ", written[:300]) if not mentions_in(part).days)
    return next(introduced, None) or next(filter(None, map(full_name, parts)), None)


def speaks_for_a_child(text: str) -> bool:
    return _speaks_for(rf"(?:\w+ )?{either('CHILD')}", text)


def speaks_for_another(text: str) -> bool:
    return _speaks_for(either("RELATIVE"), text) or speaks_for_a_child(text) or says("SOMEONE_ELSE", text)


def _speaks_for(relative: str, text: str) -> bool:
    """As in "pra minha mãe" or "minha mãe precisa", and not in "vou com minha mãe"."""
    my = either("MY") if says("HE_OR_SHE", text) else either("FOR_MY")
    is_the_subject = re.search(rf"\b{either('MY')} {relative}(?: \w+){{0,2}} {either('WANTING')}\b", text)
    return bool(is_the_subject or re.search(rf"\b{my} {relative}s?\b", pattern("SMALL_TALK").sub("", text).strip()))


def patients_meant(text: str, patients: list[Patient], writer: Patient | None) -> list[Patient]:
    """Those on this phone whom the text names, or means by "my son" or "for me"."""
    untitled = re.sub(rf"\b{either('TITLES')} \w+", "", text)
    said = {sound_of(re.sub(r"z?inh([ao])$|it([ao])$", r"\1\2", word)) for word in words_in(untitled)}
    said |= set(map(sound_of, words_in(untitled)))
    named = [each for each in patients if {sound_of(name := fold(each.first_name)), sound_of(name) + "s"} & said]
    others = [each for each in named if each != writer]
    if others:
        return others
    if not speaks_for_another(text):
        return [writer] if writer and says("MYSELF", text) else named
    ages = {each: each.age for each in patients if each != writer}
    is_a_child = speaks_for_a_child(text)
    return [each for each, age in ages.items() if age is None or (age < GROWN_UP) == is_a_child]


def children_among(patients: list[Patient], writer: Patient | None) -> list[Patient]:
    """One with no birth date may be a child, unless it is the writer."""
    return [each for each in patients if (each != writer if each.age is None else each.age < GROWN_UP)]


def who_it_is_for(written: str, text: str, patients: list[Patient], writer: Patient | None) -> dict[str, Any]:
    """The facts of a booking that the text settles. `written` is the same text as it was typed."""
    is_for_another = speaks_for_another(text)
    nobody: dict[str, Any] = {"patient": None, "patient_name": None, "for_someone_else": False}
    for name, is_their_own in _names_in(written):
        if not (is_their_own and is_for_another):
            theirs = [each for each in patients if set(words_in(name)) <= set(words_in(each.name))]
            return {**nobody, "patient": theirs[0].pk} if len(theirs) == 1 else {**nobody, "patient_name": name}
    meant = patients_meant(text, patients, writer)
    if party := _party(text, meant, writer):
        return {**nobody, **party}
    if len(meant) == 1:
        return {**nobody, "patient": meant[0].pk}
    if is_for_another:
        return {**nobody, "for_someone_else": not meant}
    return nobody if says("MYSELF", text) and not patients else {}


def _party(text: str, meant: list[Patient], writer: Patient | None) -> dict[str, Any]:
    """For "pra mim e pro Pedro" or "pra Ana e o Pedro", who are seen one after the other."""
    if writer and says("ME_AND", text) and not meant:
        return {"patient": writer.pk, "adding_companion": True}
    is_each_named = all(sound_of(fold(each.first_name)) in map(sound_of, words_in(text)) for each in meant)
    others = meant if len(meant) == 1 or is_each_named or says("ALL_OF_THEM", text) else []
    party = list(dict.fromkeys([writer, *others] if writer and says("ME_AND", text) else others))
    return {"patient": party[0].pk, "companions": tuple(each.pk for each in party[1:])} if len(party) > 1 else {}


def _names_in(written: str) -> Iterator[tuple[str, bool]]:
    """Each full name in it, and whether it is given as the writer's own."""
    yield from _names_introduced_in(written)
    for part in re.split(r"[,.:;!?\n]", written[:1500]):
        words = part.split()
        if words and words[0].istitle() and (name := _name_opening(words, is_sure=False)):
            is_the_clinics = directory.names_something(" ".join(words_in(name))) or says("THANKS", fold(name))
            if len(name.split()) == len(words) and not is_the_clinics:
                yield name, True  # a name by itself is a signature


def _names_introduced_in(written: str) -> Iterator[tuple[str, bool]]:
    words = re.findall(r"[^\s,.:;!?()]+|[\n.;!?]", written[:1500])
    folded = [re.sub("['’]", "", fold(word)) for word in words]
    relative = f"(?:{either('CHILD')}|{either('RELATIVE')})"
    sure, maybe = either("INTRODUCING"), f"(?:{either('MAYBE_INTRODUCING')}|{relative}|{either('FOR_MY')})"
    for place, word in enumerate(words):
        before = " ".join(folded[max(place - 4, 0) : place]).replace("para", "pra")
        is_sure = bool(re.search(rf"\b{sure}$", before))
        if is_sure or (word.istitle() and re.search(rf"\b{maybe}$", before)):
            name = _name_opening(words[place : place + MOST_WORDS_IN_A_NAME], is_sure)
            if name and not pattern("TITLES").fullmatch(folded[place]):
                yield name, says("OWN_NAME", before)


def _name_opening(words: list[str], is_sure: bool) -> str | None:
    parts = list(takewhile(lambda word: _is_of_a_name(word, words[0], is_sure), words))
    while parts and parts[-1].lower() in PARTICLES:
        parts.pop()
    return full_name(" ".join(parts))


def _is_of_a_name(word: str, first: str, is_sure: bool) -> bool:
    """If the first word has a capital, or a name was not clearly announced, the others need theirs."""
    if word.lower() in PARTICLES:
        return word.lower() != "e"
    is_a_word = fold(word) in listed("STOP_WORDS") | listed("NOT_IN_A_NAME") or mentions_in(word).days
    return bool(NAME_WORD.fullmatch(word) and not is_a_word and (word[0].isupper() or (is_sure and first.islower())))
