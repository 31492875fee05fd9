"""One run of one conversation, in the clinic that is in scope."""

from dataclasses import fields

from django.db.models import Q
from django.utils import translation

from agents.llm.endpoints import Endpoint
from agents.llm.errors import ModelError
from agents.models import MODEL_DOWN_REASONS, AgentCall, ModelUsage
from operations.evaluation.judging.ending import ending_of, judge_the_end
from operations.evaluation.patients.played import PlayedPatient
from operations.evaluation.patients.scripted import ScriptedPatient
from operations.evaluation.recordings import listening
from operations.evaluation.results import ModelCall, Result, Setback
from operations.evaluation.scripts.format import Conversation
from operations.evaluation.setbacks import setback_in
from operations.evaluation.stage.scene import scene
from operations.evaluation.talk import Talk


def run_trial(conversation: Conversation, patient_model: Endpoint | None = None) -> Result:
    """`conversation` has its names in full."""
    with scene(conversation.start) as phone, listening() as answers:
        talk = Talk(conversation, phone, answers)
        try:
            (PlayedPatient(talk, patient_model) if patient_model else ScriptedPatient(talk)).play()
        except ModelError as error:
            with translation.override("en"):
                return _result(talk, f"The patient's model: {error.cause}", Setback.PATIENT)
        judge_the_end(talk)
    failures = AgentCall.objects.filter(Q(status=AgentCall.Status.FAILED) | Q(reason__in=MODEL_DOWN_REASONS))
    failure = failures.exclude(reason="loop_guard").order_by("pk").first()
    return _result(talk, failure.detail, setback_in(failure.reason)) if failure else _result(talk, "", None)


def _result(talk: Talk, error: str, setback: Setback | None) -> Result:
    usage = ModelUsage.objects.order_by("pk").values_list(*(field.name for field in fields(ModelCall)))
    return Result(
        conversation=talk.conversation.name,
        problems=talk.problems,
        broken=sorted(talk.broken),
        error=error,
        setback=setback,
        ending=ending_of(talk),
        repeats=talk.repeats,
        doubted_yeses=talk.doubted_yeses,
        requests=[ModelCall(*row) for row in usage],
        reply_ms=talk.reply_ms,
        transcript=talk.phone.transcript,
        answers=talk.answers,
    )
