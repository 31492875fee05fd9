"""Reading the account's list of templates."""

from typing import Any

from channels_app.models import Template
from channels_app.providers.reading import items, text_at

# A template with any other part needs a file or a value that the form does not ask for.
PLAIN_BUTTONS = {"QUICK_REPLY", "URL", "PHONE_NUMBER"}


def template_in(listed: Any) -> Template | None:
    """An unsaved template for staff to choose, if this one is approved and only its body has variables."""
    parts = {text_at(part, "type"): part for part in items(listed, "components")}
    header, buttons = parts.get("HEADER"), items(parts.get("BUTTONS"), "buttons")
    is_plain = (
        set(parts) <= {"HEADER", "BODY", "FOOTER", "BUTTONS"}
        and (header is None or (text_at(header, "format") == "TEXT" and "{{" not in text_at(header, "text")))
        and all(text_at(each, "type") in PLAIN_BUTTONS and "{{" not in text_at(each, "url") for each in buttons)
    )
    name, language, body = text_at(listed, "name"), text_at(listed, "language"), text_at(parts.get("BODY"), "text")
    if not (text_at(listed, "status") == "APPROVED" and is_plain and name and language and body):
        return None
    return Template(purpose=Template.CHOSEN, name=name[:512], language=language[:8], body=body)
