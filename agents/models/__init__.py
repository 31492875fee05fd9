"""The tables of the assistants, with those of knowledge, reselling and voice, which Django finds through here."""

from agents.knowledge.models import Document, UnansweredQuestion
from agents.models.assistant import REASONING_EFFORTS, Assistant
from agents.models.dialogue import Question, ToolSteps
from agents.models.logs import AgentCall, ModelUsage
from agents.models.media_settings import MediaSettings, Transcriber
from agents.models.outage import MODEL_DOWN_REASONS, ModelOutage, Trouble
from agents.models.proposal import Proposal
from agents.reselling.models import MonthlyUsage, UsageMark
from agents.voice.models import CallStep, PhoneCall, Voice

__all__ = [
    "MODEL_DOWN_REASONS",
    "REASONING_EFFORTS",
    "AgentCall",
    "Assistant",
    "CallStep",
    "Document",
    "MediaSettings",
    "ModelOutage",
    "ModelUsage",
    "MonthlyUsage",
    "PhoneCall",
    "Proposal",
    "Question",
    "ToolSteps",
    "Transcriber",
    "Trouble",
    "UnansweredQuestion",
    "UsageMark",
    "Voice",
]
