import gzip
import itertools
import time

import httpx2
import pytest
from django.db import transaction

from common import http
from common.errors import Refusal
from tests.fakes.receiver import FakeFiles


def get(url, **options):
    return http.client(trusted=False).get(url, **options)


def test_a_name_that_leads_to_a_private_address_is_refused_as_it_connects(clock, settings):
    with FakeFiles(200, {}) as server:
        by_name = server.url.replace("127.0.0.1", "localhost")
        with pytest.raises(http.PrivateAddress):
            get(by_name)
        assert server.requests == []
        assert http.client(trusted=True).get(by_name).status_code == 200
        settings.PRIVATE_HOSTS_ALLOWED = ["localhost"]
        assert get(by_name).status_code == 200


@pytest.mark.parametrize("host", ["127.0.0.2", "10.0.0.1", "100.64.0.1", "[::1]", "[::ffff:127.0.0.1]", "localhost"])
def test_a_private_address_is_refused_when_it_is_entered(host):
    with pytest.raises(Refusal, match="PRIVATE_HOSTS_ALLOWED"):
        http.check_url(f"http://{host}/", field="url")  # only reads the text: nothing is contacted


@pytest.mark.parametrize(
    "url", ["example.com", "ftp://example.com", "http://", "http://example.com:99999", "http://a\0"]
)
def test_what_is_not_an_http_address_is_refused(url):
    with pytest.raises(Refusal, match="full address"):
        http.check_url(url, field="url")


def test_redirects_are_not_followed_and_cookies_are_not_kept(clock):
    with FakeFiles(302, {}, {"Location": "/elsewhere", "Set-Cookie": "clinic=one"}) as server:
        assert [get(server.url).status_code for _ in range(2)] == [302, 302]
    assert [request.headers["Cookie"] for request in server.requests] == [None, None]


@pytest.mark.parametrize(
    ("answer", "error"),
    [
        (lambda: (200, (time.sleep(0.02) or b" " for _ in range(500))), httpx2.ReadTimeout),
        (lambda: (200, itertools.repeat(b" " * 2**20, 100)), http.UnacceptableAnswer),
        (lambda: (200, gzip.compress(b" " * 1000), {"Content-Encoding": "gzip"}), http.UnacceptableAnswer),
    ],
    ids=["slow", "oversized", "compressed"],
)
def test_a_slow_or_unbounded_answer_is_cut_off(clock, answer, error):
    with FakeFiles(*answer()) as server, pytest.raises(error):
        get(server.url, timeout=0.3 if error is httpx2.ReadTimeout else 10)


def test_a_call_inside_a_transaction_is_a_bug(clock):
    with FakeFiles(200, {}) as server, transaction.atomic(), pytest.raises(RuntimeError, match="inside a transaction"):
        get(server.url)
