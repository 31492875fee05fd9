"""Finding patients by a phone, a CPF, an e-mail address or a card's number."""

import re
from typing import Any

from django.db.models import QuerySet

from channels_app.contacts.records import matching_phone
from channels_app.models import Contact
from scheduling.models import EarlierPhone, Patient
from scheduling.patients.values import without_punctuation


def ids_of_patients_with(typed: str) -> QuerySet[Patient, object] | None:
    """None if `typed` can only be a name. A phone may be an earlier one, or part of one."""
    if "@" in typed:
        return Patient.objects.filter(email__contains=typed.strip().lower()).values("pk")
    number = without_punctuation(typed)
    contacts = matching_phone(Contact.objects.all(), "phone", typed)
    if contacts is None and not re.search(r"\d{3}", number):
        return None
    # A query for each column, so that each can use its own index.
    found: list[Any] = [Patient.objects.filter(cpf=number.zfill(11)).values("pk")]
    if contacts is not None:
        found += [Patient.objects.filter(contact__in=contacts).values("pk")]
        found += [EarlierPhone.objects.filter(contact__in=contacts).values("patient")]
    return Patient.objects.filter(plan_card_number=number or "-").values("pk").union(*found)
