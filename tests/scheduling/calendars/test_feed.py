import logging
import re

from icalendar import Calendar

from common.logs import DiscreetFormatter
from scheduling.catalog.records import save_professional
from scheduling.models import Professional
from tests.clock import march
from tests.dashboard.staff import words
from tests.helpers import count_queries
from tests.scheduling.calendars.steps import page_of


def issue(owner, professional):
    return re.search(r"/calendars/\S+\.ics", words(owner.press(page_of(professional, "issue-feed"))))[0]


def events(client, address):
    response = client.get(address)
    assert response.headers["Content-Type"] == "text/calendar; charset=utf-8"
    return Calendar.from_ical(response.content).events


def test_the_feed_follows_one_professionals_visits(owner, client, aurora, rival, api):
    address, colleagues = issue(owner, aurora.doctor), issue(owner, save_professional(Professional(name="Dr. Caio")))
    rival.book(march(12, 9))
    moved, cancelled = aurora.book(march(12, 15)), aurora.book(march(12, 16))
    first, _ = events(client, address)
    api.patch(f"appointments/{moved.pk}", {"starts_at": march(13, 9)})
    api.post(f"appointments/{cancelled.pk}/cancel")
    (event,) = events(client, address)
    assert (event["summary"], event.start, event.end) == ("Marina", march(13, 9), march(13, 9, 30))
    assert event["uid"] == first["uid"]
    assert events(client, colleagues) == []
    aurora.marina.contact.update(is_test=True)
    assert events(client, address)[0]["summary"] == "[Teste] Marina"


def test_full_names_stay_text_and_cost_no_queries(owner, client, aurora):
    owner.press("scheduling/googleaccount/full-names/", turn="on")
    aurora.marina.update(name="Marina; Teles,\nEND:VEVENT")
    address, counts = issue(owner, aurora.doctor), []
    for hour in (9, 10):
        aurora.book(march(12, hour))
        with count_queries() as queries:
            assert events(client, address)[0]["summary"] == "Marina; Teles,\nEND:VEVENT · +55 11 95555-0101"
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_an_address_is_shown_once_and_can_be_revoked(owner, client, aurora):
    old, new = issue(owner, aurora.doctor), issue(owner, aurora.doctor)
    assert new not in owner.get(page_of(aurora.doctor)).text
    assert (client.get(old).status_code, client.get(new).status_code) == (404, 200)
    owner.press(page_of(aurora.doctor, "revoke-feed"))
    assert client.get(new).status_code == 404


def test_the_log_hides_the_address(owner, client, aurora, caplog):
    address = issue(owner, aurora.doctor)
    with caplog.at_level(logging.WARNING):
        client.get(f"{address}/")
    assert "/calendars/[secret]" in DiscreetFormatter().format(caplog.records[-1])
