"""The clinic's services, professionals, plans, places and common questions, as a patient might name them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import TypedDict, TypeVar, cast

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agents.reader.names.sounds import sound_of
from agents.reader.names.terms import SYNONYM, terms_of
from agents.reader.vocabulary.lookup import either, listed, pattern
from common.text import words_in
from scheduling.availability.rules import bookable_services
from scheduling.models import HealthPlan, Location, Professional, Service
from tenants.clinics.revisions import kept_until_revised
from tenants.models import FaqEntry
from tenants.scope import current_clinic

VISIT, FIRST, RETURN, CHILDREN, GENERAL = (SYNONYM + key for key in ("visit", "first", "return", "children", "general"))
# These alone do not say which service is meant.
VAGUE = {VISIT, FIRST, f"{SYNONYM}exam", f"{SYNONYM}session"}
SHORTEST_GUESS = 5
SHORT_STEM = 3
FEW = 10
# Its stem is that of "segundo", as in "segundo trimestre".
MONDAY = re.compile(r"\bsegundas?\b")


class Entry(TypedDict):
    id: int
    terms: list[str]


class Procedure(Entry):
    """Its `terms` are those of its names and its category together."""

    # The terms of its name, and of each of its other names.
    names: list[list[str]]
    # What says the kind of thing that it is: its category, and the first word of each name.
    kinds: list[str]
    category: list[str]
    code: str


class Person(Entry):
    services: list[int]
    # The minute of the day at which they first start work.
    starts: int


AnyEntry = TypeVar("AnyEntry", bound=Entry)


class Directory(TypedDict):
    services: list[Procedure]
    professionals: list[Person]
    plans: list[Entry]
    places: list[Entry]
    faq: list[Entry]
    # Every word of the services' names and of the common questions, to mend a misspelling by.
    words: list[str]
    # Each word of the services' names that has a very short stem, in the singular, by that stem.
    short_stems: dict[str, list[str]]


@kept_until_revised
def directory() -> Directory:
    services, faq = list(bookable_services()), list(FaqEntry.objects.all())
    people = Professional.objects.filter(active=True).prefetch_related("services", "hours")
    texts = [*(text for each in services for text in (each.name, each.category, *each.aliases))]
    texts += [entry.question for entry in faq]
    return {
        "services": list(map(_procedure, services)),
        "professionals": list(map(_person, people)),
        "plans": [{"id": plan.pk, "terms": _own_words(plan.name)} for plan in HealthPlan.objects.filter(active=True)],
        "places": [{"id": place.pk, "terms": _own_words(place.name)} for place in Location.objects.all()],
        "faq": [_entry(entry.pk, entry.question) for entry in faq],
        "short_stems": _by_short_stem(text for each in services for text in (each.name, *each.aliases)),
        "words": sorted({word for text in texts for word in _own_words(text) if len(word) >= SHORTEST_GUESS}),
    }


def _by_short_stem(names: Iterable[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for word in sorted({word for name in names for word in _own_words(name)}):
        for stem in (term for term in _terms(word) if len(term) <= SHORT_STEM and not term.startswith(SYNONYM)):
            found[stem].append(word.removesuffix("s"))
    return dict(found)


def _entry(pk: int, name: str) -> Entry:
    return {"id": pk, "terms": _terms(name)}


def _terms(name: str) -> list[str]:
    return sorted(terms_of(" ".join(words_in(name)), current_clinic().language))


def _everyday() -> frozenset[str]:
    return _everyday_in(current_clinic().language)


@cache
def _everyday_in(language: str) -> frozenset[str]:
    stems = {term for word in listed("EVERYDAY") for term in terms_of(word, language) if not term.startswith(SYNONYM)}
    return frozenset({*stems, *map(str, range(100))})


def _procedure(service: Service) -> Procedure:
    names, category = [service.name, *service.aliases], set(_terms(service.category)) - VAGUE
    code = re.sub(r"\W", "", service.code)
    terms = [each for each in map(_terms, [*names, code]) if each] or [[]]
    first_words = (term for name in names for word in words_in(name)[:1] for term in _terms(word))
    return {
        "id": service.pk,
        "terms": sorted(category.union(*terms)),
        "names": terms,
        "kinds": sorted({*category, *first_words} - VAGUE - _everyday()),
        "category": _terms(service.category),
        "code": code,
    }


def _person(person: Professional) -> Person:
    names = [sound_of(word) for word in _own_words(person.name) if not pattern("TITLES").fullmatch(word)]
    starts = min((period.start.hour * 60 + period.start.minute for period in person.hours.all()), default=0)
    return {"id": person.pk, "terms": names, "services": [each.pk for each in person.services.all()], "starts": starts}


def _own_words(name: str) -> list[str]:
    return [word for word in words_in(name) if word not in listed("STOP_WORDS")]


def terms_in(text: str) -> set[str]:
    """Its own terms, and those of the clinic's words that it misspells or cuts short."""
    language, known = current_clinic().language, directory()["words"]
    unknown = (word for word in _own_words(text) if word not in known and word not in listed("EVERYDAY"))
    guesses = [guess for word in unknown if (guess := _nearest(word, known))]
    terms = terms_of(MONDAY.sub("", text), language) | terms_of(" ".join(guesses), language)
    # "Sei" and "mamou" share only a stem with "seios" and "mamas".
    singulars, short = {word.removesuffix("s") for word in (*_own_words(text), *guesses)}, directory()["short_stems"]
    terms = {term for term in terms if term not in short or not singulars.isdisjoint(short[term])}
    return terms | {VISIT} if GENERAL in terms else terms


def _nearest(word: str, known: list[str]) -> str | None:
    if len(word) < SHORTEST_GUESS:
        return None
    most_slips = 2 if len(word) > 8 else 1 if len(word) > SHORTEST_GUESS else 0
    if near := process.extractOne(word, known, scorer=OSA.distance, processor=sound_of, score_cutoff=most_slips):
        return near[0]
    longer = [each for each in known if each.startswith(word) and len(each) > len(word) + 2]
    return longer[0] if len(longer) == 1 else None


def is_about_a_service(terms: set[str]) -> bool:
    return bool(_named(directory()["services"], terms - VAGUE))


def _named(services: list[Procedure], terms: set[str], *, is_asked_which: bool = False) -> list[Procedure]:
    """Those that share a term, if the terms name any. Among many exams almost any word is in some name, so one with
    a category is named only by its kind, or by a whole name."""
    telling = terms - _everyday()

    def is_named(service: Procedure) -> bool:
        if is_asked_which or not service["category"] or not telling.isdisjoint(service["kinds"]):
            return True
        return any(terms >= set(name) - VAGUE and not telling.isdisjoint(name) for name in service["names"])

    sharing = [each for each in services if not telling.isdisjoint(each["terms"])]
    return sharing if any(map(is_named, sharing)) else []


def names_something(text: str) -> bool:
    """Whether it names any of the clinic's services, professionals, plans or places."""
    return bool(
        is_about_a_service(terms_in(text)) or professionals_named(text, ()) or plans_named(text) or places_named(text)
    )


def services_named(terms: set[str]) -> list[int]:
    """As `services_meant`, except that a word such as "consulta" names none."""
    return services_meant(terms) if is_about_a_service(terms) else []


def services_meant(terms: set[str], professional: int | None = None, among: Collection[int] = ()) -> list[int]:
    """The likely ones, which are none if the terms do not narrow the choice."""
    everything = [each for each in directory()["services"] if not among or each["id"] in among]
    offered = next((each["services"] for each in directory()["professionals"] if each["id"] == professional), None)
    theirs = [each for each in everything if offered is None or each["id"] in offered]
    # Among a few that were listed, even "total" or "segundo" chooses.
    named = everything if 0 < len(among) <= FEW else _named(everything, terms - VAGUE, is_asked_which=bool(among))
    fitting = _best_services([each for each in named if offered is None or each["id"] in offered], terms)
    fitting = fitting or _best_services(named, terms)
    if not fitting:
        vague = _best([each for each in theirs if RETURN not in each["terms"]], terms & VAGUE)
        fitting = vague if professional or among else [each for each in vague if _is_in_full(each, terms)]
    if FIRST not in terms:
        fitting = [each for each in fitting if FIRST not in each["terms"]] or fitting
    return _in_full_if_any(_best(fitting, terms) if len(fitting) <= FEW else fitting, terms)


def _best_services(services: list[Procedure], terms: set[str]) -> list[Procedure]:
    """Words that one of its names has count for more than words that only its category or several names add up to."""
    terms = terms - VAGUE - (_everyday() if len(services) > FEW else set())
    fitting = _best(services, terms)
    closeness = [max(len(terms.intersection(name)) for name in each["names"]) for each in fitting]
    closest = [each for each, shared in zip(fitting, closeness, strict=True) if shared == max(closeness)]
    # "Um ultrassom" means the category of that name, and not whatever else is also called one.
    return [each for each in closest if each["category"] and terms.issuperset(each["category"])] or closest


def services_called(words: str) -> tuple[int, ...]:
    """Those that an id, a procedure code or a name may mean."""
    bare, services = re.sub(r"\W", "", words), directory()["services"]
    exact = [each for each in services if bare == str(each["id"])] or [
        each for each in services if bare == each["code"] != ""
    ]
    terms = terms_in(" ".join(words_in(words)))
    return tuple([each["id"] for each in exact] or services_meant(terms, among=offered_by(None)))


def _is_in_full(entry: Entry, terms: set[str]) -> bool:
    return any(map(terms.issuperset, cast(Procedure, entry).get("names", [entry["terms"]])))


def _in_full_if_any(entries: Sequence[Entry], terms: set[str]) -> list[int]:
    """ "Unimed" is the plan of that name, and not "Unimed Nacional" too."""
    in_full = [each for each in entries if _is_in_full(each, terms)]
    return [each["id"] for each in in_full or entries]


def offered_by(professional: int | None) -> list[int]:
    """With no professional, every service."""
    people = [each for each in directory()["professionals"] if professional in (None, each["id"])]
    return [each["id"] for each in directory()["services"] if any(each["id"] in one["services"] for one in people)]


def are_alike(one: int, other: int) -> bool:
    """Whether they differ only as "Consulta clínica" and "Primeira consulta clínica" do."""
    subjects = {frozenset(each["names"][0]) - VAGUE for each in directory()["services"] if each["id"] in (one, other)}
    return len(subjects) == 1


def services_for(term: str) -> list[int]:
    return [each["id"] for each in directory()["services"] if any(term in name for name in each["names"])]


def _best(entries: Iterable[AnyEntry], terms: set[str]) -> list[AnyEntry]:
    scored = [(len(terms.intersection(each["terms"])), each) for each in entries]
    most = max((score for score, _each in scored), default=0)
    return [each for score, each in scored if score == most > 0]


def professionals_named(text: str, not_alone: Collection[str]) -> list[int]:
    """A surname counts only after a title, and so does a name in `not_alone`, such as a patient's."""
    titled = re.findall(rf"\b(?:{either('TITLES')}|{either('WITH')}) (?=(\w+)(?: (\w+))?)", text)
    after_a_title = {sound_of(word) for words in titled for word in words if word not in listed("STOP_WORDS")}
    anywhere = {sound_of(word) for word in _own_words(text) if word not in not_alone}
    people = directory()["professionals"]
    names = sorted({name for person in people for name in person["terms"]})
    said = {_nearest(word, names) or word for word in after_a_title}
    said |= anywhere & {name for person in people for name in person["terms"][:1]}
    return [each["id"] for each in _best(people, said)]


def earliest_start(professional: int | None, service: int | None) -> int:
    """The minute of the day before which this visit cannot be had."""
    people = [each for each in directory()["professionals"] if professional in (None, each["id"])]
    return min((each["starts"] for each in people if service in (None, *each["services"])), default=0)


def plans_named(text: str) -> list[int]:
    return _named_among(directory()["plans"], pattern("TOPICS", "plans").sub("", text))


def places_named(text: str) -> list[int]:
    return _named_among(directory()["places"], text) if len(directory()["places"]) > 1 else []


def _named_among(entries: list[Entry], text: str) -> list[int]:
    """A name may be typed in two words, as "sul america" is, and a word such as "saude" names nothing by itself."""
    words = _own_words(text)
    known = sorted({word for each in entries for word in each["terms"]})
    said = {_nearest(word, known) or word for word in (*words, *map(str.__add__, words, words[1:]))}
    said |= {word for each in entries if "".join(each["terms"]) in said for word in each["terms"]}
    is_named = said.intersection(known) - listed("IN_MANY_NAMES") or any(_is_in_full(each, said) for each in entries)
    fitting = _best(entries, said) if is_named else []
    return _in_full_if_any(fitting, said)


def common_questions_like(terms: set[str]) -> tuple[list[int], bool]:
    """The nearest, and whether that is a clear match: only one, with over half of its subject in `terms`."""
    services = {term for service in directory()["services"] for term in service["terms"]} | VAGUE
    faq = directory()["faq"]
    nearest = _best([each for each in faq if terms.intersection(each["terms"]) - services], terms)
    subject = set(nearest[0]["terms"]) - services if len(nearest) == 1 else set()
    is_clear = 2 * len(subject & terms) > len(subject) or any(term.startswith(SYNONYM) for term in subject & terms)
    return [each["id"] for each in nearest], is_clear
