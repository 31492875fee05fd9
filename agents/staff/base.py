"""The two kinds of tool: one looks something up, and the other plans a change that waits for a yes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

from agents.llm import toolbox
from agents.staff.actor import Actor


class Tool(toolbox.Tool):
    # The permission, from tenants.roles, without which the tool is not offered.
    needs: ClassVar[str]


class Lookup(Tool):
    def run(self, actor: Actor) -> dict[str, Any]:
        raise NotImplementedError


@dataclass(frozen=True)
class Plan:
    read_back: str
    # Makes the change, and says what was done.
    carry_out: Callable[[], str]


class Change(Tool):
    # Which verb, besides a plain yes, agrees to it: see reader.phrases.
    goal: ClassVar[str]

    def plan(self, actor: Actor) -> Plan:
        """Plan the change. This runs twice: for the read-back, in a transaction that is rolled back, and on the yes."""
        raise NotImplementedError


def one_line(name: object) -> str:
    """A name on one line. Contacts choose their own names, which must not add lines to a read-back."""
    return " ".join(str(name).split())
