"""The parts of a running Balcão (web, worker, media worker and beat), as threads of one process or as processes."""

import gc
import signal
import sys
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from celery import Celery
from celery.app import app_or_default
from celery.beat import EmbeddedService
from celery.signals import worker_shutting_down
from celery.worker import WorkController
from django.conf import settings
from django.core.management.base import CommandError
from django.core.servers.basehttp import get_internal_wsgi_application
from django.db import connection
from waitress.server import create_server

from channels_app.safety.danger_rules import danger_in
from tenants.work.shares import stopping

app = app_or_default()

PARTS = ("web", "worker", "media", "beat")
IDLE_TRANSACTION_SECONDS = 30
# New objects. A collection of this many takes a few milliseconds.
COLLECTED_EVERY = 5_000


def exit_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))


def load_ahead(parts: Collection[str]) -> None:
    """Load now what the first patient would wait for, and keep the garbage collector off all that is loaded.

    A collection stops every thread, for 0.1 s if it walks the modules. After a fork, it also makes a copy of them.
    """
    app.loader.import_default_modules()
    if {"web", "worker"}.intersection(parts):
        import_module(settings.ROOT_URLCONF)
        danger_in("Any two words load the safety rules")
    if "worker" in parts:
        import_module("openai")
    gc.freeze()
    gc.set_threshold(COLLECTED_EVERY)


def set_up_connections(part: str) -> None:
    if connection.vendor == "postgresql":
        settings_given = connection.settings_dict["OPTIONS"]
        if part == "worker":
            settings_given["pool"]["max_size"] = settings.WORKER_POOL_SIZE
        # Have PostgreSQL end idle transactions, or a frozen process would keep its chats locked for ever.
        limit = f"-c idle_in_transaction_session_timeout={IDLE_TRANSACTION_SECONDS}s"
        settings_given["options"] = f"{limit} {settings_given['options']}"  # the later of two wins


def web_server() -> Any:
    """A server that is already listening. `run()` serves until the process is told to exit."""
    proxy = {"trusted_proxy": settings.TRUSTED_PROXY, "trusted_proxy_headers": {"x-forwarded-for"}}
    try:
        return create_server(
            get_internal_wsgi_application(),
            host=settings.LISTEN_ADDRESS,
            port=settings.PORT,
            threads=settings.WEB_THREADS,
            url_scheme="https" if settings.IS_HTTPS else "http",  # the proxy in front has done the TLS
            connection_limit=1000,
            asyncore_use_poll=True,
            # Waitress's limit is above our own, so that most oversized bodies get the API's error shape.
            max_request_body_size=settings.MESSAGE_BODY_MAX_SIZE * 2,
            **(proxy if settings.TRUSTED_PROXY else {}),
        )
    except OSError as error:
        raise CommandError(f"Cannot listen on port {settings.PORT}: {error.strerror}. Set PORT to another.") from error


def _embedded_worker(celery: Celery, queue: str, threads: int) -> Any:
    worker: Any = WorkController(
        app=celery,
        queues=[queue],
        pool_cls="threads",
        concurrency=threads,
        # The in-memory transport looks at acknowledgements only every 2 s, so a prefetch limit would stall it.
        prefetch_multiplier=0,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
    )
    threading.Thread(target=worker.start, name=f"worker-{queue}", daemon=True).start()
    return worker


@contextmanager
def embedded_worker_and_beat() -> Iterator[None]:
    app.loader.import_default_modules()
    # Celery keeps the choice of queues on the app, so the second worker needs its own.
    media_app = Celery("balcao-media", set_as_current=False)
    media_app.config_from_object("django.conf:settings", namespace="CELERY")
    workers = [
        # The media worker is stopped first, so that replies go on while a long transcription ends.
        _embedded_worker(media_app, settings.MEDIA_QUEUE, settings.MEDIA_THREADS),
        _embedded_worker(app, app.conf.task_default_queue, settings.WORKER_THREADS),
    ]
    beat: Any = EmbeddedService(app, thread=True, scheduler_cls=settings.CELERY_BEAT_SCHEDULER)
    beat.start()
    try:
        yield
    finally:
        stopping.set()
        for worker in workers:
            worker.pool.stop()  # lets running tasks end; the rest are due rows, which the next start sweeps up


def run_worker(queue: str, threads: int) -> None:
    worker_shutting_down.connect(lambda **_: stopping.set(), weak=False)
    alone = ["--without-heartbeat", "--without-mingle", "--without-gossip"]
    app.start(["--quiet", "worker", "--pool=threads", f"--queues={queue}", f"--concurrency={threads}", *alone])


def run_beat() -> None:
    app.start(["--quiet", "beat"])
