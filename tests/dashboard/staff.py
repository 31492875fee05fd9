"""A person at the admin, who reads pages and fills in their forms as a browser would."""

import re
from html import unescape
from html.parser import HTMLParser

from django.conf import settings

from tenants.accounts.staff import add_staff_member
from tenants.models import Role, User
from tenants.scope import clinic_scope
from tests.world import Browser

PASSWORD = "a-long-walk-by-the-sea"


class Forms(HTMLParser):
    """What each form of a page would send if left untouched, by the form's id."""

    def __init__(self, html):
        super().__init__()
        self.by_id, self.fields, self.inside = {}, {}, None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attrs = dict(attributes)
        if tag == "form":
            self.fields = self.by_id[attrs.get("id")] = {}
        elif tag == "input" and attrs.get("type") == "checkbox":
            if "checked" in attrs:
                self.fields.setdefault(attrs["name"], []).append(attrs.get("value", "on"))
        elif tag == "input" and "name" in attrs:
            self.fields.setdefault(attrs["name"], []).append(attrs.get("value") or "")
        elif tag in ("select", "textarea"):
            self.inside = attrs["name"]
            self.fields.setdefault(self.inside, []).append("")
        elif tag == "option" and "selected" in attrs:
            self.fields[self.inside][-1] = attrs["value"]

    def handle_data(self, data):
        if self.lasttag == "textarea" and self.inside:
            self.fields[self.inside] = [data.strip()]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.inside = None


def words(response):
    """The text of a page, without its markup."""
    html = re.sub(r"<(script|style)\b.*?</\1>", "", response.text, flags=re.DOTALL)
    return " ".join(unescape(re.sub(r'<(?:"[^"]*"|[^">])+>', " ", html)).split())


def secret_in(response):
    return re.search(r'class="b-secret">(.*?)<', response.text)[1]


def page_of(row):
    return f"{row._meta.app_label}/{row._meta.model_name}/{row.pk}/change/"


def button_on(page, name):
    return unescape(re.search(rf'"/admin/([^"]*/{name}/\?[^"]*)"', page.text)[1])


def errors(response):
    return {field: " ".join(texts) for field, texts in response.context["adminform"].form.errors.items()}


class Staff:
    """Paths are relative to /admin/. Pages are in English unless `language` is None."""

    def __init__(self, user, language="en"):
        self.user, self.buttons = user, None
        self.browser = Browser(enforce_csrf_checks=True)
        self.browser.force_login(user)
        if language:
            self.browser.cookies[settings.LANGUAGE_COOKIE_NAME] = language

    def get(self, path="", **query):
        return self.browser.get(f"/admin/{path}", query, follow=True)

    def read(self, path="", **query):
        response = self.get(path, **query)
        assert response.status_code == 200
        return words(response)

    def post(self, path, fields):
        return self.browser.post(f"/admin/{path}", fields, follow=True)

    def form(self, path):
        forms = Forms(self.get(path).text).by_id
        return next(fields for name, fields in forms.items() if name and name.endswith("_form"))

    def submit(self, path, **changes):
        return self.post(path, {**self.form(path), **changes})

    def save(self, path, **changes):
        response = self.submit(path, **changes)
        assert "Saved." in words(response), errors(response)
        return response

    def press(self, path, **fields):
        """Press a button as from a page that stays open, and so names the clinic entered before the first press."""
        self.buttons = self.buttons or Forms(self.get().text).by_id["buttons"]
        return self.post(path, {**self.buttons, "next": "", **fields})

    def switch_to(self, clinic):
        page = self.press("switch-clinic/", _clinic=clinic.pk)
        self.buttons = Forms(page.text).by_id["buttons"]
        return page


def hire(example, username, role=Role.RECEPTIONIST):
    with clinic_scope(example.clinic):
        return add_staff_member(User(username=username), password=PASSWORD, role=role)
