"""A list of procedures, as in "ultrassom de tireoide e de mamas, e uma mamografia"."""

import re
from collections.abc import Collection, Iterable
from itertools import pairwise

from agents.reader.names import directory
from agents.reader.names.directory import RETURN, VAGUE, Procedure
from agents.reader.vocabulary.lookup import either

SEPARATOR = re.compile(rf"\b{either('AND')}\b")
WHO_ORDERED_IT = re.compile(rf"\w+ (?:me )?{either('ORDERED')}\b")


def procedures_in(clauses: Iterable[str], like: Collection[int] = ()) -> list[tuple[int, ...]]:
    """Each as the services that it may be. A symptom beside a service, or a name with an "and" in it, is no list.

    Until an item says its kind, it is of the kind of the services that it is `like`.
    """
    listed: list[set[str]] = []
    for item in (item for clause in clauses for item in SEPARATOR.split(WHO_ORDERED_IT.sub("", clause))):
        terms = _about_services(item)
        if not terms - VAGUE or terms - VAGUE == {RETURN}:
            continue
        kinds = _kinds(listed[-1]) if listed else _shared_kind(like)
        if listed and _is_one_service(listed[-1], terms):
            listed[-1] |= terms
        elif kinds and _opens_on_a_service(item) and _with_all(terms | kinds):
            listed.append(terms | kinds)
        elif _names_a_procedure(terms):
            listed.append(terms)
    whole = [_with_the_part_of(terms, following) for terms, following in pairwise([*listed, set()])]
    return list(dict.fromkeys(filter(None, (tuple(directory.services_meant(terms)) for terms in whole))))


def _with_the_part_of(terms: set[str], following: set[str]) -> set[str]:
    """In "raio-x e ressonância do joelho", the part of the body is said once, for both."""
    both = terms | (following - _kinds(following))
    return both if terms == _kinds(terms) and _with_all(both) else terms


def _shared_kind(services: Collection[int]) -> set[str]:
    kinds = {frozenset(each["category"]) for each in directory.directory()["services"] if each["id"] in services}
    return set(*kinds) - VAGUE if len(kinds) == 1 else set()


def _about_services(text: str) -> set[str]:
    terms = directory.terms_in(text)
    return {term for each in directory.directory()["services"] for term in terms.intersection(each["terms"])}


def _opens_on_a_service(item: str) -> bool:
    """After the kind was named once, the next item may be only a part of the body, as in "e de mamas"."""
    return bool(_about_services(" ".join(item.split()[:2])))


def _with_all(terms: set[str]) -> list[Procedure]:
    return [each for each in directory.directory()["services"] if (terms - VAGUE).issubset(each["terms"])]


def _is_one_service(earlier: set[str], terms: set[str]) -> bool:
    """One name must hold both. Two items that each name a procedure are one only if they make up a whole name."""
    both = (earlier | terms) - VAGUE
    names = [set(name) - VAGUE for each in _with_all(both) for name in each["names"]]
    return both in names or (not _names_a_procedure(terms) and any(map(both.issubset, names)))


def _names_a_procedure(terms: set[str]) -> bool:
    meant = directory.services_meant(terms)
    return any(
        not terms.isdisjoint(each["kinds"]) or any(terms >= set(name) - VAGUE != set() for name in each["names"])
        for each in directory.directory()["services"]
        if each["id"] in meant
    )


def _kinds(terms: set[str]) -> set[str]:
    """The terms that say the kind of all the services meant."""
    meant = directory.services_meant(terms) if terms else []
    services = (each for each in directory.directory()["services"] if each["id"] in meant)
    return terms.intersection(*(each["category"] or each["kinds"] for each in services))
