"""The test's clock."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from operations.evaluation.stage.clock import SteppedClock as SteppedClock
from operations.evaluation.stage.clock import outside_any_scope as outside_any_scope

SAO_PAULO = ZoneInfo("America/Sao_Paulo")
# A Tuesday, 10:02 in São Paulo: the moment that the sample payloads were written for.
START = datetime(2026, 3, 10, 13, 2, tzinfo=UTC)


def march(day, hour, minute=0):
    return datetime(2026, 3, day, hour, minute, tzinfo=SAO_PAULO)
