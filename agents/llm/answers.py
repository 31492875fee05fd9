"""A model's answer, whichever API it came by, without its reasoning."""

import json
import re
import secrets
from dataclasses import dataclass, field
from typing import Annotated, Any

from django.utils.functional import Promise
from django.utils.translation import gettext_lazy as _
from pydantic import Field

from agents.llm.messages import Message
from agents.models import Trouble
from common.text import storable

CUT_SHORT = _("The model's answer was cut short by its limit on length.")
FILTERED = Trouble.FILTERED.label
REFUSED = _("The model refused to answer.")

Tokens = Annotated[int, Field(ge=0, lt=2**31)]
THINKING = r"(?:seed:)?(?:think|thinking|thought|reasoning|analysis|scratchpad)"
REASONING_BEGINS = re.compile(
    rf"<{THINKING}>|\[THINK\]|◁think▷|<\|(?:begin_of_thought|START_THINKING)\|>|<\|channel\|?>(?:analysis|thought)"
    r"|<\|channel\|>commentary",
    re.IGNORECASE,
)
REASONING_ENDS = re.compile(
    rf"</{THINKING}>|\[/THINK\]|◁/think▷|<\|(?:end_of_thought|END_THINKING)\|>|<channel\|>"
    r"|<\|channel\|>final<\|message\|>|assistantfinal",
    re.IGNORECASE,
)
TEMPLATE_TOKEN = re.compile(r"<\|\w{1,30}\|>")


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    # JSON, which may be broken.
    arguments: str

    @classmethod
    def of(cls, call_id: str | None, name: str, arguments: Any) -> "Call":
        """Local servers may give no id, and an object for the arguments. Mistral's ids are nine letters or digits."""
        given = arguments if isinstance(arguments, str) else json.dumps(arguments or {})
        return cls(call_id or secrets.token_hex(5)[:9], storable(name), given)

    @property
    def arguments_to_send_back(self) -> str:
        """Servers refuse a request whose history has arguments that are not a JSON object."""
        try:
            return self.arguments if isinstance(json.loads(self.arguments), dict) else "{}"
        except (ValueError, RecursionError):
            return "{}"


@dataclass(frozen=True)
class Answer:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    # The answer as the server gave it, with its signatures and reasoning, to send back in the next round.
    message: Message = field(default_factory=dict)
    # Why nothing in it may be used, if the server stopped it.
    stopped: str | Promise = ""
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0


def without_reasoning(text: str) -> str:
    """A template may open the reasoning itself, and an answer may end inside it, so either mark can come alone."""
    after_the_last = REASONING_ENDS.split(text)[-1]
    return storable(TEMPLATE_TOKEN.sub("", REASONING_BEGINS.split(after_the_last)[0])).strip()
