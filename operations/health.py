"""What a load balancer and Prometheus ask."""

import secrets
from collections.abc import Iterator
from typing import Any

from cryptography.fernet import InvalidToken
from django.apps import apps
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import DatabaseError, connection
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from channels_app.instances.records import instances
from channels_app.models import Instance
from tenants.attention import open_items
from tenants.models import Install
from tenants.scope import all_clinics

# About what storing one webhook writes, with its indexes.
PROBE_BYTES = 48 * 1024
WRONG_KEYS = "ENCRYPTION_KEYS does not open this database's secrets."


def proof_of(challenge: str) -> str:
    """An answer that only this install can give, which tells it from anything else that answers at its address."""
    return salted_hmac("healthz", challenge, algorithm="sha256").hexdigest()


def healthz(request: HttpRequest) -> JsonResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    challenge = request.GET.get("challenge")
    return JsonResponse({"status": "ok", **({"proof": proof_of(challenge)} if challenge else {})})


def keys_open_secrets() -> bool:
    try:
        with all_clinics():
            Instance.objects.values_list("webhook_secret").first()
    except InvalidToken:
        return False
    return True


def readyz(request: HttpRequest) -> JsonResponse:
    """Readiness leaves out the broker: a webhook is stored without it, and turning one away would lose the message."""
    try:
        if not keys_open_secrets():
            return JsonResponse({"status": WRONG_KEYS}, status=503)
    except DatabaseError:
        return JsonResponse({"status": "The database is unreachable or not migrated."}, status=503)
    try:
        _write_and_remove()
    except DatabaseError:
        return JsonResponse({"status": "The database takes no writes. Its disk may be full."}, status=503)
    return JsonResponse({"status": "ok"})


def _write_and_remove() -> None:
    """Commit a new row, since reads and small updates still work on a full disk.

    It is an expired session, so one that a crash leaves behind opens nothing.
    """
    filler = secrets.token_urlsafe(PROBE_BYTES)  # random, or PostgreSQL would compress it away
    Session.objects.create(session_key=secrets.token_hex(16), session_data=filler, expire_date=timezone.now()).delete()


class Queues(Collector):
    """The queues' metrics, read from the database so that every web process gives the same figures."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        now = timezone.now()
        waiting = GaugeMetricFamily("balcao_queue_due", "Rows whose time has come", labels=["queue"])
        oldest = GaugeMetricFamily(
            "balcao_queue_oldest_due_seconds", "How late the oldest of them is", labels=["queue"]
        )
        models: list[Any] = [model for model in apps.get_models() if hasattr(model, "due_at")]
        for model in models:
            due = model.objects.filter(due_at__lte=now).aggregate(count=Count("pk"), since=Min("due_at"))
            waiting.add_metric([model._meta.model_name], due["count"])
            oldest.add_metric([model._meta.model_name], (now - (due["since"] or now)).total_seconds())
        yield from (waiting, oldest)
        yield GaugeMetricFamily("balcao_attention_open", "Open needs-attention items", open_items().count())
        yield GaugeMetricFamily(
            "balcao_numbers_down", "Disconnected numbers", instances().exclude(down_since=None).count()
        )
        if beat := Install.objects.values_list("heartbeat_at", flat=True).first():
            yield GaugeMetricFamily(
                "balcao_heartbeat_age_seconds", "Since a worker last ran beat's task", (now - beat).total_seconds()
            )


def metrics(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        raise Http404
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    with all_clinics():
        return HttpResponse(generate_latest(Queues()), content_type=CONTENT_TYPE_LATEST)
