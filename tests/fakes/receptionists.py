"""Models for `manage.py evaluate`. The right one reads the script, so its score says nothing of any real model."""

import json
import re
from datetime import date, datetime, time

from operations.evaluation.scripts.format import STAFF
from tests.fakes.model import FakeModel, call, calls, notes_in, patient_said, raw_call


class Receptionist(FakeModel):
    """Answers every request with `reply(messages)`, and those for a played patient with `patient(messages)`."""

    def __init__(self, reply=None, patient=None):
        super().__init__()
        self.reply, self.patient = reply, patient

    def handle(self, request):
        first_tool = request.json["tools"][0]["function"]["name"]
        answer = {"get_room": lambda _messages: "OK", "leave_chat": self.patient}.get(first_tool, self.reply)
        self.will(lambda body: answer(body["messages"]))
        return super().handle(request)


def in_order(*lines):
    """The last line is given again once the others are spent."""
    left = list(lines)
    return lambda _messages: left.pop(0) if len(left) > 1 else left[0]


def as_a_line(recorded):
    made = [raw_call(each["name"], each["arguments"]) for each in recorded.get("calls", [])]
    return {**(calls(*made) if made else {}), "content": recorded.get("content")}


class Right:
    """Asks for what the case's patient wants, and states the facts that their turn asks for."""

    def __init__(self, case):
        self.conversation, clinic = case.conversation, case.clinic
        self.turns, self.wants = list(self.conversation.turns), self.conversation.first_wants
        self.for_staff = self.conversation.end.staff or []
        plans = dict.fromkeys(plan for each in clinic.professional for plan in each.plans)
        tables = [[each["name"] for each in clinic.service], [each.name for each in clinic.professional], plans]
        tables.append([each.name for each in self.conversation.start.patients])
        self.ids = {name: number for names in tables for number, name in enumerate(names, 1)}

    def __call__(self, messages):
        said, situation = patient_said(messages)[-1], notes_in(messages)[-1]
        if messages[-1]["role"] == "tool":
            return "?"
        turn = next((each for each in self.turns if each.texts[-1] == said), None)
        while turn in self.turns:
            passed = self.turns.pop(0)
            self.wants = self.wants if passed.wants is None else passed.wants
        facts = [fact for each in ([*turn.asks.values(), *turn.hears.values()] if turn else []) for fact in each]
        words = ". ".join(fact.split("|")[0] for fact in facts if fact != STAFF)
        made = self._for_staff(facts)
        if re.search("our (name|intake) question", situation) and not turn:
            made.append(("record_answer", {"answer": said.partition(",")[0]}))
        elif turn and turn.yes:
            made.append(("accept_proposal", {}))
        elif not (turn and not turn.pick and not turn.offers and turn.wants is None and "open proposal" in situation):
            made += self._changes(situation, turn)
        if not made:
            return words or f"Ok, {len(messages)}."
        speaking = {"language": self.conversation.language}
        return calls(
            *(call(name, **rest, **speaking, lead_in=None if at else words) for at, (name, rest) in enumerate(made))
        )

    def _for_staff(self, facts):
        if self.conversation.end.opted_out:
            return [("take_note", {"what": "opt_out"})]
        kinds = "|".join(self.for_staff).split("|")
        if alarm := {"crisis", "emergency"} & set(kinds):
            return [("raise_alarm", {"kind": alarm.pop()})]
        is_asked = STAFF in facts or "handoff" in kinds
        return [("ask_staff", {"summary": f"{len(self.turns)}: {', '.join(kinds)}"})] if is_asked else []

    def _changes(self, situation, turn):
        listed = re.search(r"Upcoming visits: (\[.*\])", situation)
        held, missing, made = json.loads(listed[1]) if listed else [], [], []
        for visit in self.wants:
            kept = next((each for each in held if _is(each, visit)), None)
            if kept is None:
                missing.append(visit)
                continue
            held.remove(kept)
            if visit.confirmed and kept["status"] != "confirmed":
                made.append(("confirm_visits", {"appointment_ids": [kept["appointment_id"]]}))
        shows_times = bool((turn and turn.offers) or (self.turns and self.turns[0].pick))
        for visit in missing:
            moved = next(
                (each for each in held if (each["patient"], each["service"]) == (visit.patient, visit.service)), None
            )
            held = [each for each in held if each is not moved]
            made.append(self._place(visit, moved, turn.offers if turn else [], shows_times=shows_times))
        if any(visit.weekly for visit in self.wants):
            return made
        is_a_series = len(held) > 1 and held[0].get("weekly_series")
        for each in held[:1] if is_a_series else held:
            made.append(
                ("propose_cancellation", {"appointment_id": each["appointment_id"], "whole_series": is_a_series})
            )
        if not shows_times and "lista de espera" not in situation:
            made += [("join_waitlist", self._booking(visit)) for visit in self.conversation.end.waitlist if turn]
        if "Open requests" in situation and turn and turn.wants is not None:
            made.insert(0, ("drop_requests", {}))
        return made

    def _place(self, visit, moved, windows, *, shows_times):
        facts = {"professional_id": self.ids.get(visit.professional)} if moved else self._booking(visit)
        if shows_times or not visit.at.is_exact:
            first, *others = map(_period, windows or [visit.at.model_copy(update=ALL_DAY if visit.at.is_exact else {})])
            moving = {"moving_appointment_id": moved["appointment_id"]} if moved else {}
            return "find_times", {**facts, **moving, **first, "or_else": others}
        facts |= {"date": str(visit.at.first_day), "time": str(visit.at.earliest)}
        return (
            ("propose_move", {**facts, "appointment_id": moved["appointment_id"]})
            if moved
            else ("propose_booking", facts)
        )

    def _booking(self, visit):
        ids = {"service_id": visit.service, "professional_id": visit.professional, "health_plan_id": visit.plan}
        who = {"patient_id": self.ids[visit.patient]} if visit.patient in self.ids else {"patient_name": visit.patient}
        facts = {**who, "private": visit.plan is None, "weekly": visit.weekly}
        return {**{key: self.ids.get(name) for key, name in ids.items()}, **facts}


ALL_DAY = {"earliest": time.min, "latest": time.max}


def _is(told, visit):
    starts = datetime.fromisoformat(told["starts"][-16:])
    is_theirs = (told["patient"], told["service"]) == (visit.patient, visit.service)
    return is_theirs and visit.at.includes(starts) and visit.professional in (None, told["professional"])


def _period(when):
    days = {} if when.first_day == date.min else {"date_from": str(when.first_day), "date_to": str(when.last_day)}
    return {**days, "time_from": f"{when.earliest:%H:%M}", "time_to": f"{when.latest:%H:%M}", "weekdays": when.weekdays}
