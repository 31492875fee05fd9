"""A failing model: one item for staff, no patient kept waiting on it, and a probe that finds it working again."""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import format_lazy

from agents.llm.client import REQUEST_TIMEOUT, Session
from agents.llm.encoding import Declaration
from agents.llm.endpoints import Endpoint, endpoints_for
from agents.llm.errors import PASSING, EndpointError, NoAnswer
from agents.llm.messages import Message
from agents.models import Assistant, ModelOutage, Trouble
from common.wakeups import wake
from tenants.attention import ask_for_attention, open_items, resolve
from tenants.models import AttentionKind
from tenants.models.compiled import compiled
from tenants.scope import current_clinic

PROBE_TASK = "agents.tasks.probe_model"
FAILURES_BEFORE_PAUSING = 2
PROBE_EVERY = timedelta(seconds=30)
# For trouble that someone has to mend, such as a key. Patients do not wait on it, so their turns keep trying too.
PROBE_SELDOM = timedelta(minutes=10)


def current_outages() -> dict[str, ModelOutage]:
    """By the endpoint's fingerprint."""
    return {outage.fingerprint: outage for outage in _outages()}


@compiled
def _outages() -> QuerySet[ModelOutage]:
    return ModelOutage.objects.all()


def cause_of(outage: ModelOutage) -> EndpointError:
    return EndpointError(Trouble(outage.trouble), outage.explanation)


@transaction.atomic
def note_failure(endpoint: Endpoint, error: EndpointError) -> None:
    assistant = _locked_assistant()
    if endpoint.fingerprint not in {each.fingerprint for each in endpoints_for(assistant)}:
        return  # the settings changed while the request was out
    outage, is_new = ModelOutage.objects.get_or_create(fingerprint=endpoint.fingerprint, model=endpoint.model)
    is_passing, asked_wait = error.trouble in PASSING, timedelta(seconds=error.retry_after or 0)
    wait = min(max(asked_wait, PROBE_EVERY), PROBE_SELDOM) if is_passing else PROBE_SELDOM
    outage.update(
        trouble=error.trouble,
        explanation=error.explanation,
        failures=outage.failures + 1,
        is_paused=is_passing and (outage.failures + 1 >= FAILURES_BEFORE_PAUSING or asked_wait > PROBE_EVERY),
        # A probe cannot vouch for a server that refuses only some requests, such as long ones.
        due_at=None if error.trouble == Trouble.REJECTED else timezone.now() + wait,
    )
    if outage.due_at:
        wake(PROBE_TASK, current_clinic().pk, outage.pk, at=outage.due_at)
    # An item that staff have resolved is not opened again for the same outage.
    _tell_staff(assistant, anew=is_new)


@transaction.atomic
def note_recovery(endpoint: Endpoint) -> None:
    assistant = _locked_assistant()
    ModelOutage.objects.filter(fingerprint=endpoint.fingerprint).delete()
    forget_replaced(assistant)


def forget_replaced(assistant: Assistant) -> None:
    """Drop the outages of settings that are no longer in use."""
    ModelOutage.objects.exclude(fingerprint__in=[each.fingerprint for each in endpoints_for(assistant)]).delete()
    _tell_staff(assistant, anew=False)


def probe(outage_id: int, messages: list[Message], tools: list[Declaration]) -> None:
    """Ask the failing model once, away from any patient's turn."""
    now = timezone.now()
    due = ModelOutage.objects.filter(pk=outage_id, due_at__lte=now)
    outage = due.first()
    if outage is None or not due.update(due_at=now + PROBE_EVERY + timedelta(seconds=REQUEST_TIMEOUT)):
        return
    endpoint = {each.fingerprint: each for each in endpoints_for(Assistant.current())}.get(outage.fingerprint)
    if endpoint is None:
        with transaction.atomic():
            forget_replaced(_locked_assistant())
        return
    try:
        with Session(endpoint, None, deadline=time.monotonic() + REQUEST_TIMEOUT, longest_pause=0) as session:
            session.ask(messages, tools)
    except EndpointError as error:
        note_failure(endpoint, error)
        return
    except NoAnswer:
        pass  # the endpoint itself works
    note_recovery(endpoint)


def _locked_assistant() -> Assistant:
    return Assistant.objects.select_for_update(no_key=True).get_or_create()[0]


def _tell_staff(assistant: Assistant, *, anew: bool) -> None:
    item, outages = open_items(assistant).filter(kind=AttentionKind.MODEL_DOWN), current_outages().values()
    if not outages:
        resolve(item)
    elif anew or item.exists():
        causes = [format_lazy("{}: {}", outage.model, cause_of(outage).cause) for outage in outages]
        ask_for_attention(AttentionKind.MODEL_DOWN, assistant, format_lazy("\n".join(["{}"] * len(causes)), *causes))
