"""The product's processes, on the database of a throwaway install."""

import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

import httpx2
from django.conf import settings
from django.db import connection

ROOT = Path(__file__).parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]


def free_port() -> int:
    """A free port below the system's ephemeral range, where one could be taken while the product starts."""
    while True:
        with (
            suppress(OSError),
            socket.create_server(("127.0.0.1", random.SystemRandom().randrange(10_000, 32_000))) as probe,
        ):
            return probe.getsockname()[1]


class Deployment:
    """Each of `parts` is one command's: what follows `manage.py run`, or "start" for the embedded mode."""

    def __init__(self, parts: Sequence[str], *, model_url: str, command: Sequence[str] = MANAGE) -> None:
        self.parts, self.command, port = parts, command, free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", settings.DATA_DIR / "output.log"
        self.environment = {**os.environ, "PORT": str(port), "OPENAI_BASE_URL": model_url, "LOG_LEVEL": "INFO"}
        self.environment["PRIVATE_HOSTS_ALLOWED"] = "127.0.0.1"
        if url := os.environ.get("DATABASE_URL"):
            self.environment["DATABASE_URL"] = urlsplit(url)._replace(path=connection.settings_dict["NAME"]).geturl()

    def __enter__(self) -> Self:
        self.processes = [self._start(number) for number in range(len(self.parts))]
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self.processes:
            for child in children_of(process.pid):
                os.kill(child, signal.SIGKILL)
            process.kill()
            process.wait()
        if kept := os.environ.get("BENCH_LOG"):
            Path(kept).write_bytes(self.log.read_bytes())

    def _start(self, number: int) -> subprocess.Popen[bytes]:
        """Start one part. Its number is its API key, so the stand-in model knows which process is calling."""
        part, environment = self.parts[number], {**self.environment, "OPENAI_API_KEY": str(number)}
        with self.log.open("a") as log:
            arguments = [part] if part == "start" else ["run", *part.split()]
            return subprocess.Popen([*self.command, *arguments], env=environment, stdout=log, stderr=log, cwd=ROOT)

    def wait_until_up(self) -> None:
        while True:
            self.check_all_running()
            with suppress(httpx2.TransportError):
                httpx2.get(f"{self.url}/readyz", trust_env=False, timeout=60).raise_for_status()
                return
            time.sleep(0.05)

    def check_all_running(self) -> None:
        for part, process in zip(self.parts, self.processes, strict=True):
            if process.poll() is not None:
                raise RuntimeError(f"The {part} process stopped by itself:\n{self.log.read_text()[-5000:]}")

    def kill_and_restart(self, number: int) -> None:
        self.check_all_running()
        self.processes[number].kill()
        self.processes[number].wait()
        self.processes[number] = self._start(number)

    def freeze(self, number: int) -> None:
        self.processes[number].send_signal(signal.SIGSTOP)

    def thaw(self, number: int) -> None:
        self.processes[number].send_signal(signal.SIGCONT)

    def footprint(self) -> dict[str, list[int]]:
        """The ids of the processes, with those of the servers if `bin/with-servers` started them."""
        ids: dict[str, list[int]] = {}
        for part, process in zip(self.parts, self.processes, strict=True):
            named = [(part, process.pid)]
            if " " in part:
                named = [("parent", process.pid), *zip(part.split(), children_of(process.pid), strict=True)]
            for name, process_id in named:
                ids.setdefault(name, []).append(process_id)
        if folder := os.environ.get("SERVERS_FOLDER"):
            postgres = int(Path(folder, "data/postmaster.pid").read_text().split()[0])
            ids.update(postgres=[postgres, *children_of(postgres)], redis=[int(Path(folder, "redis.pid").read_text())])
        return ids

    def megabytes(self) -> dict[str, int]:
        return {part: self.megabytes_of(part) for part in self.footprint()}

    def megabytes_of(self, part: str) -> int:
        """Proportional set size, which counts a shared page once. Reading it takes some milliseconds a process."""
        return sum(map(_kilobytes, self.footprint()[part])) // 1000

    def cpu_seconds(self) -> dict[str, float]:
        return {part: sum(map(_cpu_seconds, ids)) for part, ids in self.footprint().items()}


def children_of(process_id: int) -> list[int]:
    """Oldest first."""
    with suppress(OSError):
        return list(map(int, Path(f"/proc/{process_id}/task/{process_id}/children").read_text().split()))
    return []


def _kilobytes(process_id: int) -> int:
    with suppress(OSError):  # a connection's process may have just ended
        return int(Path(f"/proc/{process_id}/smaps_rollup").read_text().partition("Pss:")[2].split()[0])
    return 0


def _cpu_seconds(process_id: int) -> float:
    with suppress(OSError):
        own_and_ended_children = Path(f"/proc/{process_id}/stat").read_text().rpartition(")")[2].split()[11:15]
        return sum(map(int, own_and_ended_children)) / os.sysconf("SC_CLK_TCK")
    return 0
