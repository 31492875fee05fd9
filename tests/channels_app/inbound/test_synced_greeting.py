import pytest
from django.utils import timezone

from tests.fakes import codechat

GREETING = "Clínica Aurora 🌅 Seu sorriso em boas mãos!"
EARLIER_PATIENT = "5511955550170@s.whatsapp.net"


@pytest.mark.parametrize(
    ("seconds_before", "is_known"),
    [([2], True), ([40], False), ([600, 2], False)],
    ids=["at once", "late", "mid-conversation"],
)
def test_a_greeting_is_known_from_the_synced_history_for_the_first_patient(whatsapp, seconds_before, is_known):
    then = int(timezone.now().timestamp()) - 86400
    rows = [("oi", then - seconds, False) for seconds in seconds_before] + [(GREETING, then, True)]
    for text, at, is_ours in rows:
        row = codechat.upsert(whatsapp.instance.name, EARLIER_PATIENT, text, messageTimestamp=at, keyFromMe=is_ours)
        whatsapp.post({"event": "messages.set", "data": [row["data"]]})
    whatsapp.write("oi")
    whatsapp.staff_write(GREETING)
    whatsapp.clock.run()
    assert bool(whatsapp.sent) == is_known
