from datetime import timedelta

from celery import shared_task
from django.db.models import Q
from django.utils import timezone

from agents.engine import beside_staff, recovery, resuming, turns
from agents.llm import outages
from agents.media import reading
from agents.models import AgentCall, Assistant, ModelOutage, Proposal
from agents.receptionist import offered_tools, prompt
from agents.reselling import usage
from agents.voice.calls import give_up_waiting
from agents.voice.models import PhoneCall
from channels_app.models import Chat, Media, Silence
from tenants.scope import all_clinics
from tenants.work.clinic_tasks import clinic_task
from tenants.work.sweeps import sweep

CALLS_KEPT_FOR = timedelta(days=30)


@clinic_task
def take_turn(chat_id: int) -> None:
    turns.take_turn(chat_id)


@shared_task
def sweep_turns() -> None:
    recovery.release_work_of_the_dead()
    sweep(Chat, take_turn.name, "pk")


@clinic_task
def answer_after_suspension() -> None:
    resuming.answer_after_suspension()


@clinic_task
def review_handoff(chat_id: int) -> None:
    beside_staff.review_handoff(chat_id)


@shared_task
def sweep_handoffs() -> None:
    may_change = Q(is_answered=False) | Q(clinic__end_handoff_after_hours__isnull=False)
    sweep(Silence, review_handoff.name, "chat_id", only=may_change)


@clinic_task
def probe_model(outage_id: int) -> None:
    outages.probe(outage_id, prompt.greeting(Assistant.current()), offered_tools.toolbox().declarations)


@shared_task
def sweep_outages() -> None:
    sweep(ModelOutage, probe_model.name, "pk")


@clinic_task
def read_file(media_id: int) -> None:
    reading.read_file(media_id)


@shared_task
def sweep_files() -> None:
    sweep(Media, read_file.name, "pk")


@shared_task
def count_usage() -> None:
    usage.count_usage()


@shared_task
def tidy_up() -> None:
    with all_clinics():
        AgentCall.objects.filter(created_at__lt=timezone.now() - CALLS_KEPT_FOR).delete()
        Proposal.objects.filter(created_at__lt=timezone.now() - CALLS_KEPT_FOR).delete()


@clinic_task
def close_call(call_id: int) -> None:
    give_up_waiting(call_id)


@shared_task
def sweep_calls() -> None:
    sweep(PhoneCall, close_call.name, "pk")
