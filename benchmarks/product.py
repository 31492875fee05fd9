"""A throwaway install for a benchmark to work on: a new SQLite file, or a new database on DATABASE_URL's server."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from time import perf_counter

import django


@contextmanager
def throwaway_install() -> Iterator[None]:
    """A temporary install. Import the product's modules only inside this block."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BALCAO_DATA_DIR=folder, LOG_LEVEL="WARNING", DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        from django.db import connection

        real_name = connection.settings_dict["NAME"]
        name = f"{folder}/balcao.sqlite3" if connection.vendor == "sqlite" else f"balcao_bench_{os.getpid()}"
        connection.settings_dict["TEST"]["NAME"] = name
        connection.creation.create_test_db(verbosity=0, serialize=False)
        try:
            yield
        finally:
            connection.creation.destroy_test_db(real_name, verbosity=0)


def milliseconds(work: Callable[[], object], runs: int = 31, clock: Callable[[], float] = perf_counter) -> float:
    """The median, after one run to warm up."""
    times = []
    for _ in range(runs + 1):
        started = clock()
        work()
        times.append(clock() - started)
    return round(median(times[1:]) * 1000, 1)
