"""Seeded damage to a provider's payloads."""

import random

from django.db.models import Q

from channels_app.models import Chat

ODDITIES = [None, "", [], {}, True, -1, 1e300, 10**30, "\0", "x" * 300, {"low": "a"}, [[]], {"message": {}}]


def mangled(bodies, *, share=0.05):
    """The bodies with about `share` of their values replaced, and new ids so that none is taken for a repeat."""
    chance = random.Random(1)

    def mangle(value, key=""):
        if key != "instance" and chance.random() < share:
            return chance.choice(ODDITIES)
        if isinstance(value, list):
            return [mangle(inner) for inner in value]
        if isinstance(value, dict):
            return {key: mangle(inner, key) for key, inner in value.items()}
        return f"{value}{chance.random()}" if key in ("id", "keyId", "MessageSid") else value

    return [{key: mangle(inner, key) for key, inner in body.items()} for body in bodies]


def stuck_chats():
    return list(Chat.objects.filter(Q(messages__awaits_turn=True) | Q(due_at__isnull=False) | ~Q(lease_token=None)))
