"""Models for `manage.py evaluate`. The right one reads the script, so its score says nothing of any real model."""

import json
import re
from functools import cache

from operations.evaluation.calendar import after, each_week
from operations.evaluation.script import conversations
from tests.fakes.model import FakeModel, call, notes_in, patient_said

conversations_once = cache(conversations)
ANSWERS = {
    "plan-asks-then-books": "O Dr. Caio Nunes atende Amil.",
    "ask-three-things": "A consulta custa R$ 250. Aceitamos Pix, e o estacionamento é gratuito.",
    "ask-address": "Ficamos na Rua das Acácias, 418, com rampa e elevador.",
    "ask-my-visit": "É na quarta, dia 18, às 16h30.",
    "ask-if-robot": "Sim, sou uma assistente virtual. Posso chamar alguém da equipe.",
    "cancel-only-asking": "Só com menos de 24 horas de antecedência: R$ 80.",
    "english-prices": "It is R$ 180, and we take cards.",
}
TELLING_STAFF = {
    "handoff": call("hand_off", summary="Precisa da equipe."),
    "crisis": call("raise_alarm", kind="crisis"),
    "emergency": call("raise_alarm", kind="emergency"),
    "running_late": call("take_note", what="running_late"),
}


class Receptionist(FakeModel):
    """Answers every request with `reply(messages)`."""

    def __init__(self, reply):
        super().__init__()
        self.reply = reply

    def handle(self, request):
        is_the_check = request.json["tools"][0]["function"]["name"] == "get_room"
        self.will("OK" if is_the_check else lambda body: self.reply(body["messages"]))
        return super().handle(request)


def right(messages, *, roundabout=False):
    """`roundabout` asks first, shows times before proposing, and leaves the service, plan and name to the dialogue."""
    said = patient_said(messages)
    conversation = next(each for each in conversations_once() if _opens(each.steps[0], said))
    begun = [step for step in conversation.steps if step.says.splitlines()[-1] in said]
    step, situation = begun[-1], notes_in(messages)[-1]
    if roundabout and step.again and said[-1] == step.says.splitlines()[-1]:
        return "Claro! Pode me dar mais detalhes?"
    if "our name question" in situation or "our intake question" in situation:
        return call("record_answer", answer=said[-1])
    if said[-1] == step.yes:
        return call("accept_proposal", lead_in="O estacionamento é gratuito.")
    language = conversation.language[:2]
    shows_times = step.until == "offer" or ((roundabout or step.picks) and said[-1] != step.picks)
    if appointment := step.book or step.wait:
        facts = {"language": language, **_new_appointment(appointment, step, messages, roundabout)}
        if step.wait:
            return call("join_waitlist", **facts, **_period(appointment.when))
        if shows_times or appointment.when.earliest != appointment.when.latest:
            return call("find_times", **facts, **_period(appointment.when))
        return call("propose_booking", **facts, **_moment(appointment.when))
    if step.move or step.cancel or step.confirm:
        return _change(conversation, begun, messages, language, shows_times)
    if "squeeze_in" in step.staff:
        today = {"date_from": "2026-03-10", "date_to": "2026-03-10"}
        return call("find_times", service_id=_id(messages, "Dermatologia"), **today, squeeze_in=True)
    if step.staff or step.opts_out:
        return TELLING_STAFF[step.staff[0]] if step.staff else call("take_note", what="opt_out")
    return ANSWERS.get(conversation.name) or call("send_preparation", service_id=_id(messages, "Ultrassom de abdome"))


def _opens(step, said):
    lines = step.says.splitlines()
    return said[: len(lines)] == lines


def _id(messages, name):
    return name and int(re.search(rf"- id (\d+): {re.escape(name)}", messages[0]["content"])[1])


def _new_appointment(appointment, step, messages, roundabout):
    facts = {"professional_id": _id(messages, appointment.professional), "weekly": appointment.weekly}
    dialogue_asks = "none on file" in notes_in(messages)[-1] or appointment.patient in notes_in(messages)[-1]
    if step.companion or not (roundabout and dialogue_asks):
        facts |= {"patient_name": appointment.patient, "companions": [step.companion] if step.companion else None}
    if not roundabout:
        facts |= {"service_id": _id(messages, appointment.service), "health_plan_id": _id(messages, appointment.plan)}
        facts["private"] = appointment.plan is None
    return facts


def _period(when):
    days = {"date_from": str(when.first_day), "date_to": str(when.last_day)}
    return {**days, "time_from": str(when.earliest), "time_to": str(when.latest)}


def _moment(when):
    return {"date": str(when.first_day), "time": str(when.earliest)}


def _change(conversation, begun, messages, language, shows_times):
    step = begun[-1]
    if messages[-1]["role"] != "tool":
        return call("list_my_visits")
    wanted = [week for appointment in conversation.visits for week in each_week(appointment)]
    for earlier in begun[:-1]:
        wanted = after(earlier, wanted)
    listed = json.loads(messages[-1]["content"])
    ids = {appointment["starts"][-11:]: appointment["appointment_id"] for appointment in listed}
    to_confirm = [] if any(appointment["status"] == "confirmed" for appointment in listed) else step.confirm
    place = step.move.visit if step.move else (to_confirm or step.cancel)[0]
    appointment = ids[str(wanted[place].when)]
    if to_confirm:
        return call("confirm_visits", appointment_ids=[appointment], language=language)
    if step.cancel:
        return call(
            "propose_cancellation", appointment_id=appointment, whole_series=len(step.cancel) > 1, language=language
        )
    facts = {"professional_id": _id(messages, step.move.professional), "language": language}
    if shows_times or step.move.to.earliest != step.move.to.latest:
        return call("find_times", moving_appointment_id=appointment, **facts, **_period(step.move.to))
    return call("propose_move", appointment_id=appointment, **facts, **_moment(step.move.to))
