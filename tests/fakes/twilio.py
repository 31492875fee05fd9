"""Twilio's Messages and IncomingPhoneNumbers, and its signed webhooks."""

import base64
import hashlib
import hmac
from collections import deque
from itertools import count
from urllib.parse import parse_qsl

from tests.fakes.server import FakeServer, HangUp

ACCOUNT, TOKEN, NUMBER = "AC" + "a" * 32, "test-token", "+12025550100"
NUMBER_SID = "PN" + "b" * 32
FIELDS = {"To", "From", "MessagingServiceSid", "Body", "StatusCallback", "ValidityPeriod"}
sids = (f"SM{number:032}" for number in count(1))


def signature(url, form, token=TOKEN):
    signed = url + "".join(name + value for name, value in sorted(form.items()))
    return base64.b64encode(hmac.new(token.encode(), signed.encode(), hashlib.sha1).digest()).decode()


def refusal(code, status=400):
    return status, {"code": code, "message": "Refused for +12025550143", "status": status}


class FakeTwilio(FakeServer):
    def __init__(self):
        super().__init__()
        self.token, self.sms_url, self.sent, self.stopped, self.faults = TOKEN, "", [], set(), deque()
        self.application = ""

    def _number(self):
        return {"sid": NUMBER_SID, "sms_url": self.sms_url, "sms_application_sid": self.application}

    def texts(self):
        return [form["Body"] for form in self.sent]

    def handle(self, request):
        if request.headers["Authorization"] != "Basic " + base64.b64encode(f"{ACCOUNT}:{self.token}".encode()).decode():
            return refusal(20003, 401)
        resource = request.path.removeprefix(f"/2010-04-01/Accounts/{ACCOUNT}/")
        form = dict(parse_qsl(request.raw.decode(), keep_blank_values=True))
        if (request.method, resource) == ("GET", "IncomingPhoneNumbers.json"):
            found = [self._number()] if request.query["PhoneNumber"] == NUMBER else []
            return 200, {"incoming_phone_numbers": found}
        assert (request.method, request.headers["Content-Type"]) == ("POST", "application/x-www-form-urlencoded")
        if resource == f"IncomingPhoneNumbers/{NUMBER_SID}.json":
            self.sms_url = form["SmsUrl"]
            self.application = form.get("SmsApplicationSid", self.application)
            return 200, self._number()
        assert resource == "Messages.json"
        return self._send(form)

    def _send(self, form):
        assert set(form) <= FIELDS
        assert (form["From"], form["To"][0]) == (NUMBER, "+")
        assert 0 < len(form["Body"]) <= 1600
        assert 1 <= int(form["ValidityPeriod"]) <= 36000
        if form["To"] in self.stopped:
            return refusal(21610)
        fault = self.faults.popleft() if self.faults else None
        if isinstance(fault, tuple):
            return fault
        self.sent.append({**form, "sid": next(sids)})
        if fault == "lose answer":
            raise HangUp
        return 201, {"sid": self.sent[-1]["sid"], "status": "queued", "num_segments": "1"}
