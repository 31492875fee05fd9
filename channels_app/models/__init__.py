"""The tables of instances, contacts, chats and messages."""

from channels_app.models.chat import Chat, Silence, SilenceReason
from channels_app.models.chat_job import ChatJob
from channels_app.models.contact import (
    Access,
    Channel,
    ConsentChange,
    ConsentSource,
    Contact,
    ContactAlias,
    ErasedOptOut,
)
from channels_app.models.hook import AgentHook
from channels_app.models.inbox import Note, QuickReply
from channels_app.models.instance import ConnectionState, Gateway, Instance
from channels_app.models.media import Media
from channels_app.models.message import Kind, Lane, Message, Origin, Status
from channels_app.models.staff import StaffPhone
from channels_app.models.template import Template

__all__ = [
    "Access",
    "AgentHook",
    "Channel",
    "Chat",
    "ChatJob",
    "ConnectionState",
    "ConsentChange",
    "ConsentSource",
    "Contact",
    "ContactAlias",
    "ErasedOptOut",
    "Gateway",
    "Instance",
    "Kind",
    "Lane",
    "Media",
    "Message",
    "Note",
    "Origin",
    "QuickReply",
    "Silence",
    "SilenceReason",
    "StaffPhone",
    "Status",
    "Template",
]
