import json
from dataclasses import dataclass

from tests.dashboard.staff import Staff, secret_in
from tests.world import WhatsApp

STAFF_PHONE = "5511955550155@s.whatsapp.net"
PAGE = "staff-assistant/"


@dataclass
class Phone:
    whatsapp: WhatsApp
    address: str = STAFF_PHONE

    def write(self, text, **data):
        return self.whatsapp.write(text, by=self.address, **data)

    def say(self, text, **data):
        """Write, wait, and return what came back to this phone."""
        before = len(self.heard)
        self.write(text, **data)
        self.whatsapp.clock.run()
        return "\n".join(self.heard[before:])

    @property
    def heard(self):
        return self.whatsapp.gateway.texts(self.address)


def code_for(user):
    return secret_in(Staff(user).press(f"{PAGE}link-phone/"))


def verify(whatsapp, user, address=STAFF_PHONE):
    phone = Phone(whatsapp, address)
    assert "agora está vinculado" in phone.say(code_for(user))
    return phone


def last_result(model):
    """What the model was told of its last tool call."""
    return json.loads([message for message in model.prompts[-1] if message["role"] == "tool"][-1]["content"])


def tools_offered(model):
    return {tool["function"]["name"] for tool in model.requests[-1].json["tools"]}
