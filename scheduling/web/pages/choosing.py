"""The clinic's page: one question at a time, then the times, then the form."""

from dataclasses import replace
from http import HTTPStatus
from typing import Any
from urllib.parse import urlencode

from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import digest_of
from scheduling.availability import rules
from scheduling.availability.need import Need, Slot
from scheduling.errors import OutsideAgeLimit, TimeRefused
from scheduling.models import BookingPage, Patient, WebBooking
from scheduling.payments.pricing import deposit_for, price_of
from scheduling.web.bookings import birth_date_in, withdraw
from scheduling.web.choices import Choices, Option, Question, read_choices
from scheduling.web.finishing import terms_of
from scheduling.web.page import clinic_at, page_path, proofs_offered
from scheduling.web.pages.facts import facts, facts_of_slot, slot_named, times_to_show
from scheduling.web.pages.forms import DetailsForm
from scheduling.web.pages.shell import in_words, link, public_page, show
from scheduling.web.searching import best_matches
from scheduling.web.starting import start_booking
from tenants.models import Clinic
from tenants.scope import all_clinics, current_clinic

WAITLIST = "waitlist"
SEARCHABLE_FROM = 12
OPTIONS_SHOWN = 150


@public_page(clinic_at)
def book_view(request: HttpRequest, clinic: Clinic) -> HttpResponse:
    choices, at = read_choices(request.GET.dict()), request.GET.get("at", "")
    if choices.question:
        return _ask(request, choices, choices.question)
    if not at:
        return _times(request, choices)
    secret = request.POST.get("secret", "")
    if _is_a_repeat(request, choices, secret):
        return _to_booking(request, secret)
    try:
        return details(request, choices, at)
    except (TimeRefused, IntegrityError) as error:
        # A second click may have passed the check above while the first was still being saved.
        if secret and WebBooking.objects.filter(digest=digest_of(secret)).exists():
            return _to_booking(request, secret)
        if isinstance(error, IntegrityError):
            raise
        return _times(request, choices, status=HTTPStatus.CONFLICT, problem=str(error))


def _to_booking(request: HttpRequest, secret: str) -> HttpResponse:
    return redirect(link(request, {}, reverse("web_booking", args=[secret])))


def _is_a_repeat(request: HttpRequest, choices: Choices, secret: str) -> bool:
    """The same form again leads to its booking. If something in it was corrected, it takes that booking's place."""
    with all_clinics():
        earlier = WebBooking.objects.filter(digest=digest_of(secret)).first() if secret else None
    if earlier is None or earlier.clinic_id != current_clinic().pk:
        return earlier is not None
    form = _form(choices, request.GET["at"], request.POST)
    sent = form.is_valid() and (form.cleaned_data["name"], form.cleaned_data["phone"], form.answers())
    is_the_same = sent == (earlier.name, earlier.phone, earlier.answers) and earlier.state != WebBooking.State.CLOSED
    return (is_the_same and timezone.now() < earlier.expires_at) or not withdraw(earlier)


def _chosen(request: HttpRequest, choices: Choices) -> list[tuple[str, str]]:
    """Each answer so far, and the address that asks its question again."""
    return [
        (label, link(request, {key: value for key, value in choices.query.items() if key != name}, page_path()))
        for name, label in choices.labels.items()
    ]


def _ask(request: HttpRequest, choices: Choices, question: Question) -> HttpResponse:
    typed = request.GET.get("q", "")[:80]
    found, chosen = best_matches(question.options, typed), _chosen(request, choices)
    groups = dict.fromkeys(each.group for each in found if each.group)
    shown_groups = []
    if (group := request.GET.get("group", "")) in groups:
        found = [each for each in found if each.group == group]
        chosen.append((group, link(request, choices.query)))
    elif not typed and len(found) >= SEARCHABLE_FROM and len(groups) > 1:
        found = [each for each in found if not each.group]
        shown_groups = [(Option(name, name), link(request, {**choices.query, "group": name})) for name in groups]
    options = [*shown_groups, *((each, link(request, {**choices.query, question.name: each.value})) for each in found)]
    return show(
        request,
        "question",
        question=question,
        options=options[:OPTIONS_SHOWN],
        has_more=len(options) > OPTIONS_SHOWN,
        has_search=len(question.options) >= SEARCHABLE_FROM,
        typed=typed,
        hidden={**choices.query, "lang": translation.get_language()},
        chosen=chosen,
    )


def _times(request: HttpRequest, choices: Choices, **more: Any) -> HttpResponse:
    assert choices.need is not None
    times = times_to_show(request, choices.need, choices.query)
    times["shared"] = [each for each in times["shared"] if each not in choices.labels.values()]
    waitlist = link(request, {**choices.query, "at": WAITLIST})
    return show(request, "times", **times, waitlist=waitlist, chosen=_chosen(request, choices), **more)


def _form(choices: Choices, at: str, *args: Any, **kwargs: Any) -> DetailsForm:
    assert choices.need is not None
    return DetailsForm(choices.need, *args, is_a_visit=at != WAITLIST, **kwargs)


def details(request: HttpRequest, choices: Choices, at: str, like: WebBooking | None = None) -> HttpResponse:
    """Show the form, or take it. It starts as a copy of `like`."""
    need = choices.need
    assert need is not None
    slot = None if at == WAITLIST else slot_named(need, at)
    price = price_of(need, slot.professional, slot.starts_at) if slot else None
    deposit = deposit_for(need, price) if slot else None
    is_sent, terms = request.method == "POST" and like is None, terms_of(price, deposit)
    data = {**request.POST.dict(), "terms": terms} if is_sent else None
    form = _form(choices, at, data, initial={"terms": terms, "name": like and like.name, "phone": like and like.phone})
    form.start_with(like.answers if like else {})
    context: dict[str, Any] = {"status": HTTPStatus.BAD_REQUEST if is_sent else HTTPStatus.OK}
    if is_sent and request.POST.get("terms") != terms:
        context["problem"] = _("The price has changed since you opened this page. Please check it.")
    elif is_sent and form.is_valid():
        booking = _booking(form, need, slot, {**choices.query, "at": at})
        booking.price, booking.deposit = price, deposit
        of_patient = replace(need, patient=Patient(birth_date=birth_date_in(booking.answers)))
        try:
            _check_age(of_patient, slot)
            start_booking(booking, need, slot, request)
            return _to_booking(request, form.cleaned_data["secret"])
        except TimeRefused:
            raise
        except Refusal as refusal:
            context.update(status=refusal.status, problem=in_words(refusal))
            if isinstance(refusal, OutsideAgeLimit):
                context["colleagues"] = _colleagues(request, choices, of_patient)
    if slot:
        context["facts"] = facts_of_slot(need, slot, price, deposit)
    else:
        context["facts"] = facts(need.service, need.professional, None, None, need.plan)
    # A browser drops its copy of an address that it posts to. Back would then fetch this page again, and find the time
    # taken by the visitor's own hold. So the form is posted to an address that differs.
    action = link(request, {**choices.query, "at": at, "sent": 1}, page_path())
    context.update(action=action, is_a_visit=slot is not None)
    context.update(back=link(request, choices.query, page_path()), privacy=_privacy_notice(), next_step=_next_step())
    return show(request, "details", form=form, **context)


def _booking(form: DetailsForm, need: Need, slot: Slot | None, query: dict[str, object]) -> WebBooking:
    return WebBooking(
        digest=digest_of(form.cleaned_data["secret"]),
        language=translation.get_language() or "",
        service=need.service,
        professional=slot.professional if slot else need.professional,
        health_plan=need.plan,
        location=(slot.location or need.location) if slot else None,  # the waitlist is for any unit
        starts_at=slot.starts_at if slot else None,
        query=urlencode(query),
        name=form.cleaned_data["name"],
        phone=form.cleaned_data["phone"],
        answers=form.answers(),
    )


def _check_age(need: Need, slot: Slot | None) -> None:
    if slot:
        rules.overrides_age_limit(need, slot.professional, timezone.localdate(slot.starts_at))
    elif objection := rules.age_objection(need):
        raise OutsideAgeLimit(objection)


def _colleagues(request: HttpRequest, choices: Choices, need: Need) -> list[tuple[str, str]]:
    """Those who do see a patient of this age."""
    people, text = rules.candidates(replace(need, professional=None)), _("See the times of %(professional)s")
    return [
        (text % {"professional": person}, link(request, {**choices.query, "professional": person.pk}, page_path()))
        for person in people
        if not rules.age_objection(replace(need, professional=person))
    ]


def _privacy_notice() -> str:
    ours = _(
        "%(clinic)s uses these details to book your visit and to send you messages about it. To see, correct or "
        "erase them, contact the clinic."
    )
    return BookingPage.current().translated("privacy_notice") or ours % {"clinic": current_clinic().name}


def _next_step() -> str:
    return _("Continue") if proofs_offered() else _("Send the request")
