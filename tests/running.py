"""The real product in its own processes, started as an operator starts it."""

import json
import os
import re
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import psycopg
import redis

from benchmarks.live.deployment import free_port

ROOT = Path(__file__).parent.parent
# Another install's `balcao` can take the checkout's place.
BALCAO = [os.environ["BALCAO_COMMAND"]] if "BALCAO_COMMAND" in os.environ else [sys.executable, ROOT / "manage.py"]
# Kept apart from the tests' own queues, which are in the first databases.
SPARE_REDIS_DATABASES = range(8, 16)


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It did not happen in time"
        time.sleep(0.02)
    return result


@contextmanager
def own_servers(template="template1"):
    """A database and a queue of its own on the servers that the environment names, if it names any."""
    with ExitStack() as cleanup:
        urls = {}
        if url := os.environ.get("DATABASE_URL"):
            name = f"balcao_running_{os.getpid()}"
            admin = cleanup.enter_context(psycopg.connect(url, autocommit=True))
            admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
            cleanup.callback(admin.execute, f"DROP DATABASE {name} WITH (FORCE)")
            urls["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
        if url := os.environ.get("REDIS_URL"):
            worker = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
            urls["REDIS_URL"] = urlsplit(url)._replace(path=f"/{SPARE_REDIS_DATABASES[worker]}").geturl()
            broker = cleanup.enter_context(redis.from_url(urls["REDIS_URL"]))
            cleanup.callback(broker.delete, "celery", "media", "unacked", "unacked_index")
        yield urls


class Product:
    def __init__(self, folder, **environment):
        self.log = folder / "output.log"
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.http = httpx2.Client(base_url=self.url, trust_env=False, timeout=30)
        self.environment = {
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "config.settings",
            "BALCAO_DATA_DIR": str(folder / "data"),
            "PORT": str(port),
            "PRIVATE_HOSTS_ALLOWED": "127.0.0.1",
            **environment,
        }

    def start(self):
        with self.log.open("a") as log:
            options = {"env": self.environment, "cwd": self.log.parent}
            self.process = subprocess.Popen([*BALCAO, "start"], stdout=log, stderr=log, **options)
        wait_for(self._is_up, 90)

    def _is_up(self):
        assert self.process.poll() is None, self.output
        try:
            return self.http.get("/healthz").status_code == 200
        except httpx2.TransportError:
            return False

    def stop(self):
        self.process.terminate()
        return self.process.wait(40)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        self.http.close()

    @property
    def output(self):
        return self.log.read_text()

    @property
    def password(self):
        return re.search(r"Password: (\S+)", self.output)[1]

    def manage(self, *arguments):
        command = [*BALCAO, *arguments]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=True).stdout

    def new_clinic(self, name):
        """Return a function that calls the API as a new clinic."""
        made = json.loads(self.manage("create_clinic", name, "--json"))

        def api(method, path, body=None, **query):
            headers = {"Authorization": f"Bearer {made['api_key']}"}
            return (
                self.http.request(method, f"/v1/{path}", json=body, params=query, headers=headers)
                .raise_for_status()
                .json()
            )

        api.made = made
        return api
