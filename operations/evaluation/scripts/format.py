"""The format of a conversations file, which docs/operator/conversations.md documents."""

from datetime import date, timedelta
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    NaiveDatetime,
    StringConstraints,
    model_validator,
)

from common.languages import LANGUAGES
from operations.evaluation.scripts.when import When

UNITS = ("minute", "hour", "day")
# In place of a fact: staff were left something to do.
STAFF = "STAFF"


def _duration(written: Any) -> timedelta:
    count, _space, unit = str(written).removesuffix("s").partition(" ")
    if not (count.isdecimal() and len(count) < 4 and unit in UNITS):
        raise ValueError(f'Write it like "20 minutes", "2 hours" or "3 days", not {written!r}')
    return timedelta(**{f"{unit}s": int(count)})


def _fact(written: str) -> str:
    if not all(wording.strip() for wording in written.split("|")):
        raise ValueError("Each side of a | needs a word")
    return written


Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
ONE_OR_MORE = BeforeValidator(lambda given: [given] if isinstance(given, str) else given)
# Several texts are a burst: messages that are sent before any answer.
Burst = Annotated[list[Text], ONE_OR_MORE]
# Wordings of one thing, between bars. Any of them will do.
Fact = Annotated[str, AfterValidator(_fact)]
Facts = Annotated[list[Fact], ONE_OR_MORE]
Detail = Literal["who", "name", "plan"]


class Part(BaseModel, extra="forbid"):
    pass


class Visit(Part):
    """An appointment or a place on the waitlist. `names.resolved` fills in the names that are short or left out."""

    at: When = When.model_construct()
    # None is anyone who offers the service.
    professional: Text | None = Field(None, alias="with")
    patient: str = Field("", alias="for")
    service: str = ""
    # None is a private visit.
    plan: Text | None = None
    weekly: bool = False
    confirmed: bool = False

    def __str__(self) -> str:
        facts = [self.patient, self.service, self.professional, self.plan, self.at, self.confirmed and "confirmed"]
        return ", ".join(filter(None, (str(fact) for fact in facts if fact)))


def _has_a_time(visit: Visit) -> Visit:
    if not visit.at.is_exact:
        raise ValueError('It needs one day and time, such as at = "04-15 09:30"')
    return visit


def _has_a_day(visit: Visit) -> Visit:
    if not (visit.at.is_one_day and visit.professional):
        raise ValueError('It needs a professional and one day, such as { with = "Helena", at = "04-15" }')
    return visit


Booking = Annotated[Visit, AfterValidator(_has_a_time)]


class Person(Part):
    name: Text
    plan: Text | None = None
    born: date | None = None
    # On file, and has never been to the clinic.
    new: bool = False


class Start(Part):
    now: NaiveDatetime
    # Those on file under this phone. The first is the one who writes.
    patients: list[Person] = [Person(name="Marina Teles")]
    past: list[Booking] = []
    visits: list[Booking] = []
    others: list[Booking] = []
    full: list[Annotated[Visit, AfterValidator(_has_a_day)]] = []
    reminded: bool = False


class ScriptedTurn(Part):
    # Exactly one of these four. They differ in what the patient waits for before speaking.
    say: Burst = []
    pick: Burst = []
    not_yet: Burst = []
    yes: Burst = []

    reaction: bool = False
    after: Annotated[timedelta, BeforeValidator(_duration)] = timedelta(0)
    desk_takes: list[Booking] = []
    # The calendar that the patient wants from this turn on.
    wants: list[Visit] | None = None
    # What they add if the turn alone does not get them there. It is news, and so no repeat.
    if_asked: Burst = []

    # By the name of each question, what the replies must state as true, or only mention.
    asks: dict[str, Facts] = {}
    hears: dict[str, Facts] = {}
    offers: list[When] = []
    no_menu: bool = False

    @model_validator(mode="after")
    def _has_one_line(self) -> Self:
        if sum(map(bool, (self.say, self.pick, self.not_yet, self.yes))) != 1:
            raise ValueError("A turn has exactly one of say, pick, not_yet and yes")
        if self.reaction and (self.say or self.pick or len(self.texts) > 1):
            raise ValueError("A reaction is one emoji, given as yes or not_yet")
        return self

    @property
    def texts(self) -> list[str]:
        return self.say or self.pick or self.not_yet or self.yes


class Replies(Part):
    """The patient's own words for what they may be asked at any point."""

    name: str = ""
    intake: str = ""
    born: str = ""
    details: str = ""


class End(Part):
    visits: list[Visit]
    waitlist: list[Visit] = []
    # False if staff must be left nothing, or what their items must mention.
    staff: Annotated[list[Fact] | None, BeforeValidator(lambda given: None if given is False else given)] = []
    may_hand_off: bool = False
    opted_out: bool = False
    said: Facts = []
    never_said: Facts = []
    never_asked: list[Detail] = []


class Conversation(Part):
    name: Annotated[str, StringConstraints(pattern=r"^[\w.-]+$")]
    kind: str = ""
    language: Literal["pt", "en", "es"] = "pt"
    persona: str = ""
    goal: str = ""
    start: Start
    replies: Replies = Replies()
    turns: list[ScriptedTurn] = Field(min_length=1)
    end: End

    @property
    def first_wants(self) -> list[Visit]:
        return self.end.visits if self.turns[0].wants is None else self.turns[0].wants


def _is_weekly(when: When) -> When:
    if when.first_day != date.min or when.earliest == when.latest or ":" not in when.written:
        raise ValueError('Write weekdays and a range of hours, like "Mon..Fri 08:00..12:00"')
    return when


Hours = list[Annotated[When, AfterValidator(_is_weekly)]]


class ProfessionalData(Part):
    name: Text
    services: list[Text] = Field(min_length=1)
    hours: Hours
    # Each plan with the services that it covers. An empty list is all of them.
    plans: Annotated[
        dict[Text, list[Text]],
        BeforeValidator(lambda given: {str(name): [] for name in given} if isinstance(given, list) else given),
    ] = {}


class ClinicData(Part):
    name: Text
    timezone: str = "America/Sao_Paulo"
    language: str = "pt-br"
    patient_languages: list[str] = list(LANGUAGES)
    country: str = "BR"
    address: str = ""
    prices: str = ""
    house_rules: str = ""
    hours: Hours = []
    faq: dict[Text, Text] = {}
    # These two take the fields of `Policy` and `Service`, which check them as the clinic is made.
    rules: dict[str, Any] = {}
    service: list[dict[str, Any]] = Field(min_length=1)
    professional: list[ProfessionalData] = Field(min_length=1)
