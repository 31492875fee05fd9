"""What a patient wants, and what the dialogue says back."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel

from agents.models import Question
from common.text import numbered, paragraphs
from scheduling.availability.need import Need, Slot
from scheduling.models import Appointment, Location

Goal = Literal[
    "menu",
    "book",
    "move",
    "cancel",
    "list",
    "info",
    "staff",
    "language",
    "accept",
    "decline",
    "ask_again",
    "drop",
    "ask_staff",
    "book_or_move",
    "thanks",
    "noted",
    "take_time",
    "paid",
    "confirm",
    "says_coming",
    "ask_if_coming",
    "hesitate",
    "running_late",
    "maybe_wrong_number",
    "wrong_number",
    "right_number",
    "prepare",
    "wait",
    "show_offer",
    "take_offer",
    "pass_offer",
    "leave_waitlist",
    "crisis",
    "emergency",
    "opt_out",
]
Topic = Literal["price", "payment", "plans", "address", "hours", "prepare", "no_visit_then", "documents"]

LONGEST_ANSWER = 500
# What a request holds about its patient.
THEIR_RECORD = ("birth_date", "details_said", "details", "details_asked")
PERSON = ("patient", "patient_name", "for_someone_else", *THEIR_RECORD)
MOST_OPTIONS = 10


class Window(BaseModel, frozen=True):
    """Where to look for times. Each bound is inclusive."""

    first_day: date | None = None
    last_day: date | None = None
    earliest: time | None = None
    latest: time | None = None
    weekdays: tuple[int, ...] = ()

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)

    def includes(self, local: datetime) -> bool:
        return (
            (self.first_day or date.min) <= local.date() <= (self.last_day or date.max)
            and (self.earliest or time.min) <= local.time() <= (self.latest or time.max)
            and (not self.weekdays or local.weekday() in self.weekdays)
        )

    @property
    def only_day(self) -> date | None:
        return self.first_day if self.first_day == self.last_day else None

    @property
    def only_time(self) -> time | None:
        return self.earliest if self.earliest == self.latest else None


class Request(Window, frozen=True):
    """What the patient wants, as far as we know it. Each answer fills in more, until there is enough to read back.

    A menu option and a model's tool call are both just a request, which is why they cannot behave differently.
    """

    goal: Goal
    service: int | None = None
    # Those that the patient may have meant.
    services: tuple[int, ...] = ()
    # The other procedures of the same trip, each as the services that it may be. None if nothing was said of any.
    more_services: tuple[tuple[int, ...], ...] | None = None
    # The patient would rather not have it joined into a trip.
    one_at_a_time: bool = False
    professional: int | None = None
    any_professional: bool = False
    appointment: int | None = None
    patient: int | None = None
    patient_name: str | None = None
    for_someone_else: bool = False
    # On the phone: the name is only claimed, so nothing on file under it may show in what we say.
    unverified: bool = False
    birth_date: date | None = None
    starts_at: datetime | None = None
    location: int | None = None
    any_location: bool = False
    plan: int | None = None
    private: bool = False
    first_visit: bool | None = None
    # Who is seen straight after the patient: each an id on file, or a name.
    companions: tuple[int | str, ...] = ()
    adding_companion: bool = False
    # Birth dates by a companion's name, and the companion whose date we have just asked for.
    companions_born: tuple[tuple[str, date], ...] = ()
    born_of: str = ""
    weekly: bool = False
    whole_series: bool = False
    # Whether a move or a cancellation is of all the procedures of the visit's trip. None if they did not say.
    whole_trip: bool | None = None
    squeeze_in: bool = False
    intake_answers: tuple[str, ...] = ()
    # For the patient's record: their words, until those are read; the checked values; and what was asked, by key.
    details_said: str = ""
    details: tuple[tuple[str, str], ...] = ()
    details_asked: tuple[str, ...] = ()
    # Those of them that we have just asked for. After a side question they are asked for again.
    details_open: tuple[str, ...] = ()

    # Besides its own window, as in "after 18h or Saturdays".
    other_windows: tuple[Window, ...] = ()
    # The patient's own time zone, if they are in another. The windows are in it.
    zone: str = ""
    choosing_day: bool = False
    # How many options of a long list were already shown.
    list_from: int = 0
    # The day's times in order, and not a few spread over it.
    lists_every_time: bool = False
    # We showed `starts_at` as free, so if it is not, it has just been taken.
    was_shown: bool = False
    # It joins the chat's other requests, and replaces none.
    also: bool = False
    # A model may leave out what the patient said earlier. An option of ours is whole.
    is_partial: bool = False

    # In answer to a reminder: the visits meant, those of it that are not, and the times that it showed.
    visits: tuple[int, ...] = ()
    undecided: tuple[int, ...] = ()
    as_of: tuple[datetime, ...] = ()
    offer: int | None = None

    # The visit's time and professional when it was read back, to notice a change made since.
    was: tuple[datetime, int] | None = None
    # Of a whole trip: the same of each of its visits, by id, and each procedure's service, professional and start.
    trip_was: tuple[tuple[int, datetime, int], ...] = ()
    stops: tuple[tuple[int, int, datetime], ...] = ()
    quoted_prices: tuple[Decimal | None, ...] = ()
    quoted_deposit: Decimal = Decimal(0)
    # How many weeks a series was to run, or how many later visits were to be cancelled with this one.
    quoted_weeks: int = 0
    leave_out: tuple[date, ...] = ()
    # The change in one line, as in "book a Consulta for Ana, on...". Only a request that is ready to read back has one.
    summary: str = ""
    question: int | None = None
    # Places in the chat's list of requests, from 1.
    places: tuple[int, ...] = ()
    arrives_at: time | None = None
    topic: Topic | None = None
    faq: int | None = None
    # When the reader is unsure: the common questions, or the requests, that the words may mean.
    faqs: tuple[int, ...] = ()
    readings: tuple["Request", ...] = ()
    # The keys of passages that answer. With a `note`, the reader is unsure, and that is the question for staff.
    passages: tuple[str, ...] = ()
    # The language to go on in, as it is stored.
    language: str = ""
    note: str = ""

    @property
    def windows(self) -> tuple[Window, ...]:
        return self, *self.other_windows

    @property
    def has_a_time(self) -> bool:
        return bool(self.starts_at or any(getattr(self, bound) for bound in Window.model_fields))

    @property
    def procedures(self) -> tuple[tuple[int, ...], ...]:
        """Each as the services that it may be."""
        return (self.service,) if self.service else self.services, *(self.more_services or ())

    def for_procedures(self, first: tuple[int, ...], *more: tuple[int, ...]) -> Self:
        is_known = len(first) == 1
        return self.but(
            service=first[0] if is_known else None, services=() if is_known else first, more_services=more or None
        )

    @property
    def person(self) -> int | str | None:
        return self.patient or self.patient_name

    def in_each_zone(self, moment: datetime) -> list[datetime]:
        """On the clinic's clock and, if they named another zone, on the patient's."""
        return [timezone.localtime(moment), *([moment.astimezone(ZoneInfo(self.zone))] if self.zone else [])]

    def for_person(self, person: int | str) -> Self:
        """With the answer to "who?": a patient's id, or a name."""
        if self.adding_companion:
            return self.but(companions=(*self.companions, person), adding_companion=False, for_someone_else=False)
        return self.but(patient=person) if isinstance(person, int) else self.but(patient_name=person)

    def answering_intake(self, answer: str) -> Self:
        return self.but(intake_answers=(*self.intake_answers, answer[:LONGEST_ANSWER]))

    def for_another_person(self) -> Self:
        """Without all that was said of the patient."""
        unsaid = {name: Request.model_fields[name].default for name in (*PERSON, "intake_answers", "details_open")}
        return self.but(**{**unsaid, "for_someone_else": True})

    def without_time(self) -> Self:
        professional = None if self.any_professional else self.professional
        read_back = {"was": None, "trip_was": (), "stops": (), "summary": ""}
        return self.but(starts_at=None, professional=professional, was_shown=False, **read_back)

    def anytime(self) -> Self:
        unset = {"other_windows": (), "choosing_day": False, "lists_every_time": False, "squeeze_in": False}
        return self.without_time().but(**dict(Window()), **unset)

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


Option = tuple[str, Request]


@dataclass(frozen=True)
class Reply:
    """A text for the patient and, if it asks something, the request that each answer stands for."""

    text: str
    asks: Question.Kind | None = None
    request: Request | None = None
    options: list[Request] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    # The options as they are written under the text.
    listing: str = ""
    # With a model, patients say the rest in their own words: how many options are still needed, and their listing.
    with_a_model: tuple[int, str] | None = None
    # The chat's other requests.
    others: list[Request] = field(default_factory=list)
    # The requests that take this one's place, if it cannot be met as a whole.
    instead: list[Request] = field(default_factory=list)
    # A read-back as one of several, and the times that it holds.
    as_one_of_several: str = ""
    held: list[tuple[Need, Slot]] = field(default_factory=list)
    # Sent as messages of their own, so that each can be copied whole.
    codes: list[str] = field(default_factory=list)
    pins: list[Location] = field(default_factory=list)
    is_confirmation: bool = False
    # The visits that a confirmation is about.
    visits: list[Appointment] = field(default_factory=list)
    hands_off: bool = False

    @property
    def written(self) -> str:
        return paragraphs(self.text, self.listing)

    def after(self, opening: str) -> Self:
        return replace(self, text=paragraphs(opening, self.text))

    def following(self, earlier: "Reply") -> Self:
        """Both in one message. Only this one's question can be answered."""
        return replace(
            self.after(earlier.text),
            codes=[*earlier.codes, *self.codes],
            pins=[*earlier.pins, *self.pins],
            is_confirmation=earlier.is_confirmation or self.is_confirmation,
            visits=[*earlier.visits, *self.visits],
            hands_off=earlier.hands_off or self.hands_off,
        )

    def conversational(self) -> Self:
        if self.with_a_model is None:
            return self
        count, listing = self.with_a_model
        return replace(self, options=self.options[:count], labels=self.labels[:count], listing=listing)


def page_of(options: list[Option], request: Request, start: int) -> list[Option]:
    """A few of a long list, and a way to the next ones."""
    if len(options) <= MOST_OPTIONS:
        return options
    start = start if start < len(options) else 0
    end = start + MOST_OPTIONS - 2
    return [*options[start:end], *([(_("More options"), request.but(list_from=end))] if options[end:] else [])]


def ask(kind: Question.Kind, text: str, request: Request, options: list[Option]) -> Reply:
    labels = [label for label, _meaning in options]
    return Reply(text, kind, request, [meaning for _label, meaning in options], labels, numbered("", labels))
