"""Checks of the parts of the install that every clinic depends on."""

import secrets
from collections.abc import Iterator
from datetime import timedelta
from urllib.parse import urlsplit

import httpx2
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from django_celery_beat.models import PeriodicTask

from common import http
from operations.doctor.finding import Finding
from operations.health import proof_of
from tenants.models import Install

TIMEOUT = 7
STALLED_AFTER = timedelta(minutes=1)
# django-celery-beat writes down what it has run only every three minutes.
BEAT_NOTED_WITHIN = timedelta(minutes=4)


def examine_install() -> Iterator[Finding]:
    yield _public_address()
    yield _background_work()


def _public_address() -> Finding:
    url, challenge = settings.PUBLIC_BASE_URL, secrets.token_hex(8)
    try:
        answer = http.client(trusted=True).get(f"{url}/healthz", params={"challenge": challenge}, timeout=TIMEOUT)
    except httpx2.HTTPError as error:
        text = _("PUBLIC_BASE_URL, %(url)s, does not answer. %(cause)s") % {"url": url, "cause": http.explain(error)}
        return Finding("public_address", "bad", text)
    if proof_of(challenge) not in answer.text:
        text = _("PUBLIC_BASE_URL, %(url)s, leads to something other than this install (HTTP %(status)s).")
        return Finding("public_address", "bad", text % {"url": url, "status": answer.status_code})
    if urlsplit(url).hostname in ("127.0.0.1", "localhost", "::1"):
        text = _("PUBLIC_BASE_URL is %(url)s, which only this machine can reach. Outside providers cannot.")
        return Finding("public_address", "warn", text % {"url": url})
    return Finding("public_address", "good", _("%(url)s reaches this install.") % {"url": url})


def _background_work() -> Finding:
    now = timezone.now()
    if Install.objects.filter(heartbeat_at__gt=now - STALLED_AFTER).exists():
        return Finding("background_work", "good", _("The worker and beat are running."))
    if PeriodicTask.objects.filter(last_run_at__gt=now - BEAT_NOTED_WITHIN).exists():
        text = _("The worker has stalled or is far behind, although beat was running. Messages are not being answered.")
    else:
        text = _("Beat is not running, and the worker may not be. Reminders are not going out.")
    return Finding("background_work", "bad", text)
