"""What the model may answer from."""

from collections.abc import Iterable
from itertools import groupby

from agents.models import Assistant
from common.languages import LANGUAGES
from common.text import paragraphs
from scheduling.models import HealthPlan, Location, Policy, Professional, Rate, Service
from scheduling.wording import spoken_price
from tenants.clinics.revisions import kept_until_revised
from tenants.models import Clinic, FaqEntry, OpeningHours, WeeklyPeriod
from tenants.scope import current_clinic

WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
TONES: dict[str, str] = {
    Assistant.Tone.WARM: "Warm and plain.",
    Assistant.Tone.FORMAL: "Formal and courteous, with no slang or emoji.",
    Assistant.Tone.CASUAL: "Relaxed and friendly. An occasional emoji is fine.",
}


# The tables whose changes invalidate the cached description. A professional's services and hours need no entry: they
# are only ever saved with the professional.
SOURCES = (Clinic, FaqEntry, HealthPlan, Location, Policy, Professional, Rate, Service)


def clinic_data(assistant: Assistant) -> str:
    return paragraphs(_set_up(), _titled({"Your tone": TONES[assistant.tone], "House rules": assistant.instructions}))


@kept_until_revised
def _set_up() -> str:
    clinic, policy = current_clinic(), Policy.current()
    people = Professional.objects.filter(active=True).prefetch_related("services", "hours", "rates")
    plans = {plan.pk: plan.name for plan in HealthPlan.objects.filter(active=True)}
    late = f"A change less than {policy.late_change_hours} hours before a visit is late. {policy.late_change_text}"
    sections = {
        "Clinic": f"{clinic.name} (language {clinic.language}, country {clinic.country}, time zone {clinic.timezone})",
        "Languages offered": "; ".join(LANGUAGES[code].english_name for code in clinic.offered_languages),
        "Address": clinic.address,
        "Locations": "\n".join(f"- id {place.pk}: {place.name}, {place.address}" for place in Location.objects.all()),
        "Front desk hours": _weekly(OpeningHours.objects.all()),
        "Services": "\n".join(map(_service, Service.objects.filter(active=True))),
        "Health plans": "\n".join(f"- id {pk}: {name}" for pk, name in plans.items()),
        "Professionals": "\n".join(_professional(person, plans) for person in people),
        "Prices and payment": clinic.prices,
        "Late changes": late.strip() if policy.late_change_hours else "",
        "Lateness": f"Tolerated for {policy.tolerance_minutes} minutes." if policy.tolerance_minutes else "",
        "Common questions": "\n".join(f"- {entry.question} {entry.answer}" for entry in FaqEntry.objects.all()),
    }
    return _titled(sections)


def _titled(sections: dict[str, str]) -> str:
    return "\n\n".join(f"# {title}\n{text}" for title, text in sections.items() if text)


def _service(service: Service) -> str:
    facts = [
        f"- id {service.pk}: {service.name}, {service.duration_minutes} min",
        service.first_visit_minutes and f"first visit {service.first_visit_minutes} min",
        service.price is not None and spoken_price(service.price),
        service.is_return
        and f"free within {Policy.current().free_return_days} days of a visit with the same professional",
        service.deposit and f"deposit {spoken_price(service.deposit)}",
        service.is_remote and "remote",
        service.is_weekly and "can be weekly",
        (service.preparation or service.what_to_bring) and "has a text on how to prepare and what to bring",
    ]
    return ", ".join(str(fact) for fact in facts if fact)


def _professional(person: Professional, plans: dict[int, str]) -> str:
    rates = [_rate(rate, plans) for rate in person.rates.all() if rate.plan_id is None or rate.plan_id in plans]
    services = [service.pk for service in person.services.all()]
    return "; ".join([f"- id {person.pk}: {person.name}", f"services {services}", *rates, _weekly(person.hours.all())])


def _rate(rate: Rate, plans: dict[int, str]) -> str:
    payer = f"takes {plans[rate.plan_id]}" if rate.plan_id else "private"
    price = "" if rate.price is None else f" at {spoken_price(rate.price)}"
    return f"{payer}{price} for " + (f"service {rate.service_id}" if rate.service_id else "all")


def _weekly(periods: Iterable[WeeklyPeriod]) -> str:
    return ", ".join(
        f"{WEEKDAYS[weekday]} " + " ".join(f"{period.start:%H:%M}-{period.end:%H:%M}" for period in same_day)
        for weekday, same_day in groupby(periods, lambda period: period.weekday)
    )
