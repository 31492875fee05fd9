"""A message's webhook, turn and reply in the calling thread, so that they can be timed together."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from time import process_time
from typing import Any


@contextmanager
def stand_ins() -> Iterator[Any]:
    """The gateway and the model, in a process of their own so that their CPU is not counted."""
    from benchmarks.live.outside import Outside

    outside, context = Outside(model_seconds=0), get_context("fork")
    ready = context.Event()

    async def serve() -> None:
        async with outside.serving(outside.url):
            ready.set()
            await asyncio.Event().wait()

    process = context.Process(target=lambda: asyncio.run(serve()), daemon=True)
    process.start()
    ready.wait()
    try:
        yield outside
    finally:
        process.terminate()


@contextmanager
def web_and_worker(clock: Callable[[], float] = process_time) -> Iterator[Callable[[Any, str, dict[str, Any]], float]]:
    """Give a function that posts a webhook, runs the tasks that it leads to, and returns the milliseconds taken."""
    from celery import current_app
    from celery.signals import before_task_publish
    from django.core.handlers.wsgi import WSGIHandler
    from django.db import close_old_connections
    from django.test import RequestFactory

    web: Any = WSGIHandler()
    woken: list[tuple[str, list[int]]] = []

    def note(sender: str, body: Any, **_signal: Any) -> None:
        woken.append((sender, body[0]))

    def post(number: Any, event: str, data: dict[str, Any]) -> float:
        body = {"event": event, "instance": {"name": number.name}, "data": data}
        request = RequestFactory().post(number.webhook_path, body, "application/json", HTTP_HOST="127.0.0.1")
        close_old_connections()
        started = clock()
        web(request.environ, lambda *_: None).close()
        while woken:
            task, args = woken.pop(0)
            current_app.tasks[task](*args)
            close_old_connections()
        return (clock() - started) * 1000

    current_app.loader.import_default_modules()
    before_task_publish.connect(note)
    yield post
    before_task_publish.disconnect(note)
