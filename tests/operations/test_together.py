"""Several parts from one command, as `balcao start` runs them when it has Redis."""

import os
import signal
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from benchmarks.live.deployment import children_of
from tests.running import Product, own_servers

needs_redis = pytest.mark.skipif(not os.environ.get("REDIS_URL"), reason="without Redis, there is one process")


def still_running(pids):
    return [pid for pid in pids if Path(f"/proc/{pid}").exists()]


@needs_redis
def test_all_parts_stop_on_sigterm_or_when_one_dies(tmp_path):
    with own_servers() as servers, Product(tmp_path, **servers) as product:
        parts = children_of(product.process.pid)
        assert (len(parts), product.stop(), still_running(parts)) == (4, 0, [])

        product.start()
        parts = children_of(product.process.pid)
        os.kill(parts[1], signal.SIGKILL)
        assert (product.process.wait(40), still_running(parts)) == (1, [])
        assert "The worker process stopped" in product.output
        assert "Traceback" not in product.output


@pytest.mark.parametrize("twice", ["web", "beat"])
def test_a_second_web_or_beat_is_refused(settings, twice):
    settings.REDIS_URL = "redis://127.0.0.1:1"
    with pytest.raises(CommandError, match="at most once"):
        call_command("run", "worker", twice, twice)
