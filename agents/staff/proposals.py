"""A change is read back, and made only on a yes. No tool says yes: each way in hears it from a person."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.llm.toolbox import ToolError
from agents.models import Proposal
from agents.staff.actor import Actor
from agents.staff.base import Change
from agents.staff.tools import CHANGES
from common.errors import Refusal
from common.round_trips import with_round_trips
from tenants.accounts.acting import acting_as
from tenants.scope import current_clinic

LIFETIME = timedelta(minutes=30)


@with_round_trips
@transaction.atomic
def draft(actor: Actor, change: Change) -> Proposal:
    """Check the change and word its read-back. Nothing is saved, the proposal included."""
    read_back = change.plan(actor).read_back
    transaction.set_rollback(True)  # planning may have registered a patient, or opened a chat
    return Proposal(
        user=actor.user,
        key=actor.key,
        tool=change.name,
        arguments=change.model_dump(mode="json"),
        read_back=read_back,
        language=translation.get_language() or current_clinic().language,
    )


def waiting() -> QuerySet[Proposal]:
    return Proposal.objects.filter(state=Proposal.State.OPEN, created_at__gt=timezone.now() - LIFETIME)


@with_round_trips
@transaction.atomic
def decide(proposal: Proposal, actor: Actor, *, yes: bool) -> None:
    """Set the proposal's `state` and `outcome`, once. `actor` is whoever proposed it, with their present rights."""
    proposal.refresh_from_db(from_queryset=Proposal.objects.select_for_update(no_key=True))
    if proposal.state != Proposal.State.OPEN:
        return
    with translation.override(proposal.language):
        if not yes:
            proposal.update(state=Proposal.State.DECLINED, outcome=_("All right. Nothing was changed or sent."))
            return
        try:
            with transaction.atomic(), acting_as(actor.user or actor.key):
                outcome = _carry_out(proposal, actor)
        except (Refusal, ToolError) as refusal:
            proposal.update(state=Proposal.State.REFUSED, outcome=_("Not done. %(reason)s") % {"reason": refusal})
        else:
            proposal.update(state=Proposal.State.DONE, outcome=outcome)


def _carry_out(proposal: Proposal, actor: Actor) -> str:
    if proposal.created_at <= timezone.now() - LIFETIME:
        raise Refusal(_("That request has expired. Please ask again."))
    change = CHANGES[proposal.tool].model_validate(proposal.arguments)
    actor.require(change.needs)
    plan = change.plan(actor)
    if plan.read_back != proposal.read_back:
        raise Refusal(_("Something has changed since it was read back. Please ask again."))
    return plan.carry_out()
