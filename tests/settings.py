"""The product's settings, with a throwaway data folder and none of the developer's own model settings."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

for name in [
    name for name in os.environ if name.startswith(("OPENAI_", "GOOGLE_")) or name in ("PUBLIC_BASE_URL", "PORT")
]:
    del os.environ[name]
os.environ["BALCAO_DATA_DIR"] = tempfile.mkdtemp(prefix="balcao-tests-")
os.environ["PRIVATE_HOSTS_ALLOWED"] = "127.0.0.1"
# Clearing the cache empties its whole Redis database, queues included, so each test process has its own.
if url := os.environ.get("REDIS_URL"):
    os.environ["REDIS_URL"] = urlsplit(url)._replace(path=os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]).geturl()
atexit.register(shutil.rmtree, os.environ["BALCAO_DATA_DIR"], ignore_errors=True)

from config.settings import *  # noqa: E402, F403
from config.settings import DATA_DIR, DATABASES, MEDIA_TASK  # noqa: E402

FEEGOW_BASE_URL = ""  # never the real one: a test sets its stand-in's
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Each test process has its own queue on a shared Redis.
CELERY_TASK_DEFAULT_QUEUE = f"tests-{os.getpid()}"
MEDIA_QUEUE = f"tests-media-{os.getpid()}"
CELERY_TASK_ROUTES = {MEDIA_TASK: {"queue": MEDIA_QUEUE}}
WHITENOISE_AUTOREFRESH = True  # or every test client would list all static files

if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in production: threads share an in-memory database under other locking rules.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
