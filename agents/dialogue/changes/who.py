"""Which patient a booking is for."""

import re

from django.utils.translation import gettext as _

from agents.dialogue.requests import Reply, Request, ask
from agents.models import Question
from agents.reader.vocabulary.lookup import listed
from channels_app.models import Contact
from common.text import fold
from scheduling.models import Patient
from scheduling.patients.names import as_a_full_name
from scheduling.patients.records import patient_named, patients_of

INTRODUCTION = re.compile(
    r"^(?:(?:o )?(?:meu )?nome(?: completo)?(?: del[ae])?(?: [ée]|:)|me chamo|(?:eu )?sou(?: [oa])?"
    r"|[ée](?: pr[ao]| para)?(?: [oa])?|my name is|i am|i'm|it's(?: for)?|me llamo|se llama|soy|es para)\s+",
    re.IGNORECASE,
)
LARGEST_PARTY = 4


def full_name(typed: str) -> str | None:
    """The typed text as a first and last name, or None if it does not read as one."""
    words = INTRODUCTION.sub("", typed.strip()).rstrip(".! ").split()
    name = as_a_full_name(words)
    return None if name and any(fold(word) in listed("NOT_IN_A_NAME") for word in words) else name


def known_patient(contact: Contact, request: Request) -> Patient | None:
    """The patient meant, among this contact's own."""
    if request.unverified:
        return None
    if request.patient_name:
        return patient_named(contact, request.patient_name)
    patients = list(patients_of(contact.pk))
    if request.patient is None:
        return patients[0] if len(patients) == 1 and not request.for_someone_else else None
    return next((patient for patient in patients if patient.pk == request.patient), None)


def person(contact: Contact, who: int | str) -> Patient | None:
    """The patient with this id or name. A name that is not on file gives an unsaved patient."""
    if isinstance(who, int):
        return contact.patients.filter(pk=who).first()
    return patient_named(contact, who) or Patient(name=who, contact=contact)


def party(contact: Contact, request: Request) -> list[Patient]:
    """The patient, who has no name until we know who it is, and then the companions."""
    people = [known_patient(contact, request) or Patient(name=request.patient_name or "", contact=contact)]
    for companion in filter(None, (person(contact, who) for who in request.companions)):
        if all((companion.pk, fold(companion.name)) != (other.pk, fold(other.name)) for other in people):
            people.append(companion)
    given = [request.birth_date, *(dict(request.companions_born).get(each.name) for each in people[1:])]
    for each, born in zip(people, given, strict=True):
        each.birth_date = each.birth_date or born  # what is on file stands
    return people[:LARGEST_PARTY]


def ask_who(contact: Contact, request: Request) -> Reply:
    named = party(contact, request) if request.adding_companion else []
    patients = [
        patient for patient in contact.patients.order_by("pk") if patient not in named and not request.unverified
    ]
    if patients and not request.for_someone_else:
        options = [(patient.name, request.for_person(patient.pk)) for patient in patients]
        options.append((_("Someone else"), request.but(for_someone_else=True)))
        return ask(
            Question.Kind.CHOICE, _("Who else is coming?") if named else _("Who is the visit for?"), request, options
        )
    question = _("What is the other patient's full name?") if named else _("What is the patient's full name?")
    profile_name = (
        None if named or request.for_someone_else or request.unverified or contact.is_test else full_name(contact.name)
    )
    if profile_name is None:
        return ask(Question.Kind.NAME, question, request, [])
    text = question + " " + _("Type it, or reply 1 if it is this one:")
    return ask(Question.Kind.NAME, text, request, [(profile_name, request.for_person(profile_name))])
