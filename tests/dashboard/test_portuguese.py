"""No page shows English to staff who read Portuguese, whichever library wrote it."""

import re
from html.parser import HTMLParser

from django.apps import apps
from django.conf import settings
from django.contrib.auth.tokens import default_token_generator
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from tests.dashboard.rows import fill, own_pages
from tests.dashboard.staff import Staff

ALSO_SHOWN = {"title", "placeholder", "aria-label", "alt", "data-label", "data-placeholder"}
NOT_PROSE = {"script", "style", "code", "pre", "textarea"}
# Placeholders, addresses, time zones and dotted names.
NOT_WORDS = re.compile(r"%\(\w+\)|\{\w*\}|\S*\w[./]\w\S*|\S*\d\S*")
# From the tests' own rows, time zones, a model's reasoning efforts, and Django's own Portuguese ("Sex" is Friday).
NAMES = {"operator", "shared", "city", "current", "none", "low", "max", "login", "sex"}


def words_in(text):
    return set(re.findall(r"[^\W\d_]{3,}", NOT_WORDS.sub(" ", text).lower()))


def english_words():
    """The words of our English texts and our fields' names that no Portuguese text of ours has."""
    catalogue = (settings.BASE_DIR / "config/locale/pt_BR/LC_MESSAGES/django.po").read_text()
    english, portuguese = (" ".join(re.findall(rf'^{key}\S* "(.*)"', catalogue, re.M)) for key in ("msgid", "msgstr"))
    fields = " ".join(field.name for model in apps.get_models() for field in model._meta.fields)
    return words_in(f"{english} {fields}") - words_in(portuguese) - NAMES


class Texts(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found, self.is_prose = set(), True
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.is_prose = tag not in NOT_PROSE and "material-symbols" not in (dict(attributes).get("class") or "")
        self.found.update(value for name, value in attributes if name in ALSO_SHOWN and value)

    def handle_endtag(self, tag):
        self.is_prose = True

    def handle_data(self, data):
        if self.is_prose:
            self.found.add(" ".join(data.split()))


def test_every_page_is_in_portuguese(operator, aurora, client):
    staff = Staff(operator.user, language="pt-br")
    staff.switch_to(aurora.clinic)
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "pt-br"
    link = [urlsafe_base64_encode(str(aurora.owner.pk).encode()), default_token_generator.make_token(aurora.owner)]
    pages = {
        path: staff.browser.get(f"/admin/{path}") for path in [*own_pages(fill(aurora, "Amanda")), "password_change/"]
    }
    outside = ["/admin/login/", reverse("admin_password_reset"), reverse("new_password", args=link)]
    pages.update({path: client.get(path, follow=True) for path in outside})
    english = english_words()
    untranslated = {
        text: path
        for path, page in pages.items()
        if "html" in page.get("Content-Type", "")
        for text in Texts(page.text).found
        if words_in(text) & english
    }
    assert untranslated == {}
