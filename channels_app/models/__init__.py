from channels_app.models.chat import Chat, Silence, SilenceReason
from channels_app.models.contact import Access, Contact, ContactAlias
from channels_app.models.hook import AgentHook
from channels_app.models.instance import ConnectionState, Gateway, Instance
from channels_app.models.message import Kind, Lane, Message, Origin, Status

__all__ = [
    "Access",
    "AgentHook",
    "Chat",
    "ConnectionState",
    "Contact",
    "ContactAlias",
    "Gateway",
    "Instance",
    "Kind",
    "Lane",
    "Message",
    "Origin",
    "Silence",
    "SilenceReason",
    "Status",
]
