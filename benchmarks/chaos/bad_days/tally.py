"""What a bad day cost patients, judged by what reached their phones and by what staff were shown."""

from datetime import datetime, timedelta

from benchmarks.chaos.bad_days.day import OFFER, REMINDER, REQUEST, Day
from benchmarks.chaos.bad_days.troubles import wednesday
from scheduling.models import Appointment, Notice, Policy, WaitlistOffer
from tenants.attention import items_about
from tenants.models import AttentionKind
from tests.clock import march

HOUR = timedelta(hours=1)
# A text is noted as heard up to a minute after it left.
SLACK = timedelta(minutes=2)


def tally(day: Day) -> tuple[dict[str, int], dict[str, int]]:
    """The counts that must be 0, and those that show that the day tried something."""
    reminded = [visit for visit in day.visits if _is_in_time(day.first_heard(visit.patient, REMINDER), visit)]
    listed = [visit for visit in day.visits if _is_in_time(_listed_at(visit), visit)]
    lapsed = [visit for visit in day.owing if visit.reminders.filter(kind=Notice.DEPOSIT_LAPSED).exists()]
    passed_over = WaitlistOffer.objects.filter(outcome=WaitlistOffer.Outcome.LAPSED).select_related("entry__patient")
    leaver = day.leaving.patient
    after_leaving = [text for at, text in day.heard[leaver.phone] if at > day.wrote[leaver] and REMINDER in text]
    wrong = {
        "neither_reminded_nor_on_the_call_list": len(set(day.visits) - {*reminded, *listed}),
        "deadlines_on_someone_not_told": sum(not _had_time_to_pay(day, visit) for visit in lapsed)
        + sum(day.first_heard(offer.entry.patient, OFFER) is None for offer in passed_over),
        "deadlines_on_an_unread_answer": sum(visit.patient in day.wrote for visit in lapsed)
        + sum(offer.entry.patient in day.wrote for offer in passed_over),
        "reminders_after_an_opt_out": len(after_leaving),
        "duplicate_reminders": sum(
            max(sum(REMINDER in text for _at, text in heard) - 1, 0) for heard in day.heard.values()
        ),
    }
    return wrong, {
        "reminded": len(reminded),
        "on_the_call_list": len(listed),
        "deposits_lapsed": len(lapsed),
        "offers_taken": WaitlistOffer.objects.filter(outcome=WaitlistOffer.Outcome.TAKEN).count(),
    }


def _is_in_time(moment: datetime | None, visit: Appointment) -> bool:
    """Whether the desk, which opens at 08:00, still had an hour and more to call."""
    call_by = wednesday(17) if visit.starts_at <= march(12, 9) else visit.starts_at - HOUR
    return moment is not None and moment <= call_by


def _listed_at(visit: Appointment) -> datetime | None:
    items = items_about(Appointment).filter(subject_id=visit.pk, kind=AttentionKind.CALL_PATIENT)
    return items.order_by("created_at").values_list("created_at", flat=True).first()


def _had_time_to_pay(day: Day, visit: Appointment) -> bool:
    asked_at, lapsed_at = day.first_heard(visit.patient, REQUEST), Appointment.objects.get(pk=visit.pk).updated_at
    return asked_at is not None and lapsed_at - asked_at > timedelta(minutes=Policy.current().deposit_minutes) - SLACK
