"""The one list of tools, which chat, admin page and MCP all use."""

from agents.llm.toolbox import Toolbox
from agents.staff.actor import Actor
from agents.staff.agenda_changes import BlockTime, BookAppointment, CancelAppointment, MoveAppointment
from agents.staff.agenda_lookups import FindPatients, FindTimes, ListAppointments, ListServices
from agents.staff.base import Change, Lookup
from agents.staff.chat_tools import FindContacts, PauseChat, ReadMessages, ResumeChat, SendMessage

LOOKUPS: list[type[Lookup]] = [ListAppointments, ListServices, FindPatients, FindTimes, FindContacts, ReadMessages]
CHANGES: dict[str, type[Change]] = {
    tool.name: tool
    for tool in (BookAppointment, MoveAppointment, CancelAppointment, BlockTime, SendMessage, PauseChat, ResumeChat)
}


def tools_of(actor: Actor) -> Toolbox[Lookup | Change]:
    every: list[type[Lookup | Change]] = [*LOOKUPS, *CHANGES.values()]
    return Toolbox(tool for tool in every if actor.may(tool.needs))
