"""Reading Twilio's forms: a text that came in, or the status of one that went out."""

import re
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from channels_app.models import Kind, Origin, Status
from channels_app.providers.events import Content, Event, Party, StatusChanged, Written
from channels_app.providers.reading import id_at, text_at
from common.phones import match_key

OUR_ID = "message"
OPTED_OUT = "21610"
STATUSES = {
    **dict.fromkeys(["accepted", "queued", "sending", "sent"], Status.SENT),
    **dict.fromkeys(["undelivered", "failed", "canceled"], Status.FAILED),
    "delivered": Status.DELIVERED,
    "read": Status.READ,
}
# Twilio acts on these keywords itself when one is the whole message.
KEYWORDS = {
    **dict.fromkeys(["STOP", "STOPALL", "UNSUBSCRIBE", "CANCEL", "END", "QUIT", "REVOKE", "OPTOUT"], "stop"),
    **dict.fromkeys(["START", "UNSTOP", "YES"], "start"),
    **dict.fromkeys(["HELP", "INFO"], "help"),
}
REASONS = {
    OPTED_OUT: _("This person has told Twilio to stop the clinic's texts."),
    "21614": _("This number is a landline."),
    "30006": _("This number is a landline."),
    "21612": _("The clinic's number cannot text this one."),
    "30032": _("The clinic's toll-free number is not verified for texting."),
    "30034": _("The clinic's number has no A2P 10DLC registration."),
}


def explain(code: str) -> str:
    reason = REASONS.get(code) or gettext("The text could not be delivered.")
    return f"{reason} (Twilio {code})" if code.isdecimal() else str(reason)


def read_form(form: dict[str, Any]) -> list[Event]:
    sid, sender = id_at(form, "MessageSid"), text_at(form, "From")
    if sid and (status := STATUSES.get(text_at(form, "MessageStatus"))):
        code = text_at(form, "ErrorCode", limit=8)
        return [StatusChanged(sid, status, id_at(form, OUR_ID), explain(code), opted_out=code == OPTED_OUT)]
    if not (sid and ("Body" in form or _has_files(form)) and re.fullmatch(r"\+[1-9][0-9]{7,14}", sender)):
        return []
    party = Party(address=sender, phone=match_key(sender[1:]))
    return [Written(sid, party, Origin.CONTACT, _content(form), timezone.now())]


def _has_files(form: dict[str, Any]) -> bool:
    return text_at(form, "NumMedia") not in ("", "0")


def _content(form: dict[str, Any]) -> Content:
    text = text_at(form, "Body")
    if _has_files(form):
        return Content(Kind.UNKNOWN, text)
    keyword = text_at(form, "OptOutType").lower() or KEYWORDS.get(text.strip(" \n.!").upper())
    return Content(Kind.TEXT, text, details={"keyword": keyword}) if keyword else Content.of_text(text, "")
