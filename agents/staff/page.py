"""The assistant's page in the admin: a chat, linking one's phone, and what desktop agents ask to have confirmed."""

from typing import Any

import segno
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from agents.admin.own_chat import OwnChat, as_on_a_phone
from agents.llm.endpoints import affordable_endpoints
from agents.models import Assistant, Proposal
from agents.staff import proposals
from agents.staff.actor import Actor
from agents.staff.tools import CHANGES
from channels_app.conversations import staff_chats, try_it
from channels_app.instances.records import instances_in_use
from channels_app.models import SilenceReason, StaffPhone
from common.phones import display_phone
from tenants.accounts import staff
from tenants.accounts.roles import membership_of, reach_of
from tenants.admin.buttons import wants_on
from tenants.admin.pages import AdminRequest, View
from tenants.models import Membership

REQUESTS_SHOWN = 20


def may_ask(request: AdminRequest) -> bool:
    return request.user.has_perm("scheduling.view_appointment")


def _frame(request: AdminRequest) -> dict[str, Any]:
    return {
        "title": _("Staff assistant"),
        "placeholder": _("What appointments do I have today?"),
        "has_model": bool(affordable_endpoints(Assistant.current())),
        "whatsapp_problem": Actor.person(request.user).whatsapp_problem(),
        "mcp_url": settings.PUBLIC_BASE_URL + reverse("mcp"),
        **_aside(request),
    }


def aside(request: AdminRequest) -> HttpResponse:
    return TemplateResponse(request, "admin/staff/aside.html", _aside(request))


def _chat(request: AdminRequest) -> dict[str, Any]:
    chat = staff_chats.page_chat_of(request.user)
    if chat is None:
        return {}
    return {
        **as_on_a_phone(chat, is_private=True),
        "why_unanswered": dict(SilenceReason.choices).get(staff_chats.why_unanswered(chat)),
    }


def _aside(request: AdminRequest) -> dict[str, Any]:
    member = membership_of(request.user)
    phone = StaffPhone.objects.filter(member=member).select_related("contact").first() if member else None
    requests = _requests_for(request).select_related("key").order_by("-pk")[:REQUESTS_SHOWN]
    context = {"member": member, "phone": phone, "requests": requests}
    instance = instances_in_use().exclude(own_address="").first()
    if phone and phone.code_is_valid and instance:
        digits = instance.own_digits
        link = f"https://wa.me/{digits}?text={phone.code}"
        qr_code = segno.make(link).svg_data_uri(scale=4, light="#fff")
        return {**context, "number": display_phone(f"+{digits}"), "link": link, "qr_code": qr_code}
    return context


def _requests_for(request: AdminRequest) -> QuerySet[Proposal]:
    """The keys' proposals that this user could have made. A key sees every agenda, so a professional is shown none."""
    reach = reach_of(request.user)
    tools = [name for name, tool in CHANGES.items() if tool.needs in reach.permissions]
    from_keys = proposals.waiting().filter(key__isnull=False, key__revoked_at=None, tool__in=tools)
    return from_keys if reach.only_professional is None else from_keys.none()


@require_POST
def decide(request: AdminRequest, pk: int) -> HttpResponse:
    proposal = get_object_or_404(_requests_for(request), pk=pk)
    assert proposal.key is not None
    proposals.decide(proposal, Actor.program(proposal.key), yes=wants_on(request))
    is_refused = proposal.state == Proposal.State.REFUSED
    messages.add_message(request, messages.ERROR if is_refused else messages.SUCCESS, proposal.outcome)
    return redirect("admin:staff_assistant")


@require_POST
def link_phone(request: AdminRequest) -> HttpResponse:
    staff_chats.issue_code(_member(request))
    return redirect("admin:staff_assistant")


@require_POST
def unlink_phone(request: AdminRequest) -> HttpResponse:
    staff.unlink_phone(_member(request))
    return redirect("admin:staff_assistant")


def _member(request: AdminRequest) -> Membership:
    member = membership_of(request.user)
    if member is None:  # the operator, who is not on this clinic's staff
        raise PermissionDenied
    return member


CHAT = OwnChat("admin/staff/page.html", "admin/staff/messages.html", try_it.write_as_staff, _chat, _frame)
PAGES: list[tuple[str, View, str]] = [
    ("staff-assistant/", CHAT.page, "staff_assistant"),
    ("staff-assistant/live/", CHAT.live, "staff_assistant_live"),
    ("staff-assistant/aside/", aside, "staff_assistant_aside"),
    ("staff-assistant/link-phone/", link_phone, "staff_assistant_link_phone"),
    ("staff-assistant/unlink-phone/", unlink_phone, "staff_assistant_unlink_phone"),
    ("staff-assistant/requests/<int:pk>/", decide, "staff_assistant_decide"),
]
