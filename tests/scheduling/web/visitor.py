"""Someone at the booking page, who follows its links and sends its forms, and keeps no cookie."""

import re
from html import unescape
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from tests.dashboard.staff import Forms, words
from tests.world import Browser

BRUNAS_PHONE = "(11) 95555-0103"


class Visitor:
    def __init__(self, url, address="127.0.0.1"):
        self.browser = Browser(enforce_csrf_checks=True, REMOTE_ADDR=address, HTTP_HOST="127.0.0.1")
        self.url = self.start = url
        self.open(url)

    def _arrive(self, response):
        assert not response.cookies
        self.response = response
        return self.open(response["Location"]) if response.status_code == 302 else self

    def open(self, url=""):
        self.url = urljoin(self.url, url)
        return self._arrive(self.browser.get(self.url))

    def post(self, url="", **fields):
        self.url = urljoin(self.url, url)
        return self._arrive(self.browser.post(self.url, fields))

    @property
    def status(self):
        return self.response.status_code

    @property
    def text(self):
        return words(self.response)

    def href(self, label):
        links = re.findall(r'<a [^>]*href="([^"]*)"[^>]*>(.*?)</a>', self.response.text)
        found = [unescape(href) for href, text in links if label in unescape(text)]
        assert found, self.text
        return found[0]

    def follow(self, *labels):
        for label in labels:
            self.open(self.href(label))
        return self

    @property
    def fields(self):
        """Those of the page's first form."""
        first = re.search(r"<form.*?</form>", self.response.text, flags=re.DOTALL)[0]
        return {name: values[0] for name, values in Forms(first).by_id[None].items()}

    @property
    def times(self):
        return re.findall(r'name="at" value="(\d+-\d+)"', self.response.text)

    def offers(self, moment):
        return [key for key in self.times if key.endswith(f"-{moment.timestamp():.0f}")]

    def pick(self, moment):
        assert self.offers(moment), self.text
        return self.open("?" + urlencode({**self.fields, "at": self.offers(moment)[0]}))

    def send(self, **changes):
        action = re.search(r'<form method="post"(?: action="([^"]*)")?', self.response.text)[1]
        return self.post(unescape(action or ""), **{**self.fields, **changes})

    def ask_for(self, moment, name="Bruna Reis", phone=BRUNAS_PHONE, **more):
        return self.pick(moment).send(name=name, phone=phone, **more)

    @property
    def whatsapp_text(self):
        """What the button leaves typed in the clinic's chat."""
        link = unescape(re.search(r'href="(https://wa\.me/[^"]+)"', self.response.text)[1])
        return parse_qs(urlsplit(link).query)["text"][0]
