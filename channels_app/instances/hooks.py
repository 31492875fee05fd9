"""Changing who answers a number."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from channels_app.contacts.addresses import as_jid
from channels_app.conversations.silence import recall_ruled_out
from channels_app.models import AgentHook, Instance
from channels_app.models.hook import MAX_IGNORED
from common.errors import Refusal
from common.http import check_url
from common.phones import InvalidNumber
from tenants.api.fields import assign
from tenants.events.webhooks import new_secret


@transaction.atomic
def change_hook(instance: Instance, changes: dict[str, Any], *, shows_secret: bool = True) -> str | None:
    """Change only these fields. If that leaves no secret and the caller can show one, make it and return it."""
    # Lock the number, since the hook may have no row to lock yet.
    Instance.objects.select_for_update(no_key=True).only("pk").get(pk=instance.pk)
    hook = assign(AgentHook.objects.filter(instance=instance).first() or AgentHook(instance=instance), changes)
    if hook.url:
        check_url(hook.url, field="url")
    elif hook.enabled and hook.is_outside:
        raise Refusal(_("An outside agent needs its address."), field="url")
    if len(hook.ignore) > MAX_IGNORED:
        raise Refusal(_("The list holds at most 1000 numbers."), field="ignore")
    try:
        hook.ignore = list(dict.fromkeys(as_jid(name, field="ignore") for name in hook.ignore))
    except InvalidNumber as error:
        raise Refusal(str(error), field="ignore") from error  # a bad setting, like any other
    made = new_secret() if shows_secret and not hook.secret else None
    hook.secret = made or hook.secret
    hook.save()
    instance.hook = hook
    recall_ruled_out(instance)
    return made


@transaction.atomic
def remove_hook(hook: AgentHook) -> None:
    """Remove the number's hook. The on/off rules of single chats stay."""
    hook.delete()
    recall_ruled_out(hook.instance)


def turn_on_receptionist(instance: Instance) -> None:
    change_hook(instance, {"enabled": True, "target": AgentHook.Target.BUILTIN}, shows_secret=False)
