"""What names a person in free text, and which of their phones go with them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from channels_app.contacts.records import addresses_of
from channels_app.models import Contact
from common.phones import keys_of
from privacy.erasure.spellings import name_pattern, number_pattern, phone_pattern, words_of_a_name
from scheduling.models import Patient, Professional

GONE = "[…]"
# A shorter id, such as "17", is in any number of other texts.
TELLING_ID = re.compile(r".{8,}|(?=.*\d)(?=.*[^\W\d]).{4,}")
SHORTEST_TELLING_CARD = 6


@dataclass
class Identity:
    patient: Patient | None = None
    # The phones that are deleted, and those that lose their conversations but stay for other patients.
    own_phones: list[Contact] = field(default_factory=list)
    shared_phones: list[Contact] = field(default_factory=list)

    @classmethod
    def of(cls, patient: Patient) -> "Identity":
        """An earlier phone that is now another patient's may have been a typing mistake, so it is not hers."""
        present = [patient.contact] if patient.contact else []
        phones = dict.fromkeys([*present, *Contact.objects.filter(earlier_holders__patient=patient)])
        own = [contact for contact in phones if not contact.patients.exclude(pk=patient.pk).exists()]
        return cls(patient, own, [contact for contact in present if contact not in own])

    @property
    def phones(self) -> list[Contact]:
        return [*self.own_phones, *self.shared_phones]

    @cached_property
    def names(self) -> list[list[str]]:
        """Each in words. A first name alone, or with only the last, counts unless someone else could be meant."""
        whole = [words_of_a_name(contact.name) for contact in self.own_phones]
        whole = [words for words in whole if len(words) > 1]
        own = words_of_a_name(self.patient.name) if self.patient and self.patient.folded_name else []
        others = self._others_called(own[0]) if own else []
        if len(own) > 1 or (own and len(own[0]) > 2 and not others):
            whole.append(own)
        if len(own) > 2 and not any((words[0], words[-1]) == (own[0], own[-1]) for words in others):
            whole.append([own[0], own[-1]])
        return whole

    def _others_called(self, word: str) -> list[list[str]]:
        patients = Patient.objects.filter(folded_name__contains=word).exclude(pk=self.patient.pk if self.patient else 0)
        names = [*patients.values_list("name", flat=True), *Professional.objects.values_list("name", flat=True)]
        return [words for words in map(words_of_a_name, names) if word in words]

    @cached_property
    def _alike(self) -> list[list[str]]:
        """Other people's names that hold one of hers, as "Maria Silva Santos" holds "Maria Silva"."""
        others = (other for words in self.names for other in self._others_called(words[0]))
        return [other for other in others if self._by_name.search(" ".join(other))]

    @property
    def has_a_namesake(self) -> bool:
        return any(other in self.names for other in self._alike)

    @cached_property
    def _by_name(self) -> re.Pattern[str]:
        return _any_of(map(name_pattern, sorted(self.names, key=len, reverse=True)))

    @cached_property
    def _of_others(self) -> re.Pattern[str]:
        return _any_of(name_pattern(other) for other in self._alike if other not in self.names)

    @cached_property
    def by_number(self) -> re.Pattern[str]:
        phones = [phone_pattern(key) for contact in self.own_phones if contact.phone for key in keys_of(contact.phone)]
        ids = [address for contact in self.own_phones for address in addresses_of(contact)]
        ids += [self.patient.external_id] if self.patient else []
        whole = (rf"(?<!\w){re.escape(each)}(?!\w)" for each in ids if TELLING_ID.fullmatch(each))
        return _any_of([*whole, *phones, *self._from_the_record()])

    def _from_the_record(self) -> Iterator[str]:
        """An address or a card that a relative's record has too is left to them, as a shared phone is."""
        if self.patient is None:
            return
        others = Patient.objects.exclude(pk=self.patient.pk)
        cpf, card, email = self.patient.cpf, self.patient.plan_card_number, self.patient.email
        if cpf:
            yield number_pattern(cpf)
        if len(card.lstrip("0")) >= SHORTEST_TELLING_CARD and not others.filter(plan_card_number=card).exists():
            yield number_pattern(card)
        if email and not others.filter(email=email).exists():
            yield rf"(?<![\w.+-]){re.escape(email)}(?!\.?[\w-])"

    def spans_in(self, text: str) -> list[tuple[int, int]]:
        spans = [found.span() for found in self._by_name.finditer(text)]
        theirs = [found.span() for found in self._of_others.finditer(text)] if spans else []
        spans = [(start, end) for start, end in spans if not any(low <= start and end <= high for low, high in theirs)]
        return sorted([*spans, *(found.span() for found in self.by_number.finditer(text))])

    def blanked(self, text: str) -> str:
        parts, done = [], 0
        for start, end in self.spans_in(text):
            parts += [text[done:start], GONE] if start >= done else []
            done = max(done, end)
        return "".join([*parts, text[done:]])


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)
