"""Vapi's side of a phone line."""

import json
import re
from itertools import count

from channels_app.models import Instance
from tests.clinic_day.people import MARINAS_PHONE
from tests.world import Browser

serials = count(1)


class Line:
    def __init__(self, example, number_id, **settings):
        made = example.api.post("instances", {"provider": "vapi", "phone_number_id": number_id, **settings})
        assert made.status_code == 201, made.json()
        self.number_id, self.url, self.headers = number_id, made.json()["webhook_url"], made.json()["webhook_headers"]
        self.pk = int(made.json()["id"].removeprefix("inst_"))

    def post(self, body, headers=None):
        headers = {"Host": "127.0.0.1", **(self.headers if headers is None else headers)}
        return Browser().post(self.url, body, "application/json", headers=headers)

    def ring(self, caller=MARINAS_PHONE):
        call = Call(self, caller)
        call.assistant = call.send("assistant-request").get("assistant")
        return call

    @property
    def instance(self):
        return Instance.objects.get(pk=self.pk)


class Call:
    def __init__(self, line, caller):
        self.line = line
        self.call = {"id": f"call-{next(serials)}", "phoneNumberId": line.number_id, "customer": {"number": caller}}
        # Vapi's `artifact.messages`. Tool calls carry them only if `has_live_transcript`.
        self.messages, self.has_live_transcript = [], True

    def send(self, kind, **fields):
        response = self.line.post(
            json.dumps(
                {"message": {"type": kind, "call": self.call, **fields}}, default=lambda moment: moment.isoformat()
            )
        )
        assert response.status_code == 200
        return response.json()

    def tools(self, *calls):
        listed = [{"id": f"tool-{next(serials)}", "name": name, "arguments": arguments} for name, arguments in calls]
        self.messages.append({"role": "tool_calls", "message": "", "toolCalls": listed})
        artifact = {"messages": self.messages} if self.has_live_transcript else None
        results = self.send("tool-calls", toolCallList=listed, artifact=artifact)["results"]
        for result in results:
            self.messages.append({"role": "tool_call_result", "toolCallId": result["toolCallId"], "result": "…"})
            self.messages.append({"role": "bot", "message": result.get("message", {}).get("content", "Certo.")})
        assert [result["toolCallId"] for result in results] == [call["id"] for call in listed]
        assert all(("result" in each) != ("error" in each) and "\n" not in each.get("result", "") for each in results)
        return results

    def tool(self, name, **arguments):
        """Call one tool, and return its result, or "error: " and its error."""
        [self.last] = self.tools((name, arguments))
        return self.last.get("result") or f"error: {self.last['error']}"

    def say(self, *words):
        self.messages += [{"role": "user", "message": each} for each in words]

    def agree(self, read_back, saying=("Sim.",)):
        self.say(*saying)
        return self.tool("confirm_change", proposal_id=proposal_in(read_back))

    def end(self, reason="customer-ended-call", said=("Obrigada",)):
        self.say(*said)
        artifact = {"messages": self.messages, "transcript": " ".join(said)}
        self.send("end-of-call-report", endedReason=reason, artifact=artifact)


def proposal_in(read_back):
    found = re.search(r"proposal_id=(\w+)", read_back)
    assert found, read_back
    return found[1]
