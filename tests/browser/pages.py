"""A member of staff at a real browser."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

SCRIPT = "<script>alert(1)</script>"


class Desk:
    def __init__(self, product, page):
        self.product, self.page, self.problems = product, page, []
        page.on("pageerror", lambda error: self.problems.append(error))
        page.on("console", lambda line: line.type == "error" and self.problems.append(line.text))
        page.on("dialog", lambda dialog: self.problems.append(dialog.message) or dialog.dismiss())
        page.on("response", lambda response: response.status >= 400 and self.problems.append(response.url))

    def log_in(self, username, password):
        self.page.goto(self.product.url)
        self.page.fill("#id_username", username)
        self.page.fill("#id_password", password)
        self.page.click("#login-form button")

    def log_in_to_new_clinic(self, name="Clínica Aurora"):
        """Make a clinic and log in as its owner. Return a function that calls the API as that clinic."""
        api = self.product.new_clinic(name)
        self.log_in(api.made["username"], api.made["password"])
        return api

    def open(self, path):
        self.page.goto(f"{self.product.url}/admin/{path}")

    def book_in_try_it(self, name, service=None):
        """`service` is for a clinic that has several."""
        self.say("oi", "Marcar um horário")
        if service:
            self.say("1", f"1. {service}")
        self.say("1", "Tenho estes")
        self.say("1", "nome completo")
        self.say(name, "Posso marcar")
        self.say("sim", "está marcado")

    def say(self, text, answer):
        self.page.fill("#composer textarea", text)
        self.page.press("#composer textarea", "Enter")
        expect(self.page.locator(".b-from-clinic .b-text").last).to_contain_text(answer, timeout=20_000)

    def barriers(self):
        """What axe-core finds serious or critical on the page, or outside its landmarks."""
        found = Axe().run(self.page).response["violations"]
        return [
            (rule["id"], node["html"][:200])
            for rule in found
            if rule["impact"] in ("serious", "critical") or rule["id"] in ("landmark-one-main", "region")
            for node in rule["nodes"]
        ]
