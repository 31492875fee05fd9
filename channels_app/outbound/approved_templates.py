"""The templates that reach someone outside WhatsApp's 24-hour window."""

from collections.abc import Mapping
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from channels_app.models import Chat, ConnectionState, Instance, Kind, Message, Template
from channels_app.models.template import VARIABLE
from channels_app.providers.base import FilledTemplate
from channels_app.providers.meta.adapter import Meta
from channels_app.providers.registry import PROVIDERS, provider_for
from common.errors import Conflict, Refusal
from common.languages import code_for
from common.locks import lock_rows
from common.text import numbered
from tenants.scope import current_clinic

# The facts that any template may use, besides those that its notice was written from.
COMMON_FACTS = ["name", "clinic", "text", "options"]
# A whole template holds 1024 characters.
LONGEST_VALUE = 800
LONGEST_TEXT = 1024
# The key, in a message's details, of the template that staff chose for it.
CHOICE = "chosen_template"


def instances_with_templates() -> QuerySet[Instance]:
    return Instance.objects.filter(provider__in=[provider.key for provider in PROVIDERS if provider.sends_templates])


def save_template(template: Template) -> None:
    if not provider_for(template.instance).sends_templates:
        raise Refusal(_("This number's provider has no templates."), field="instance")
    if len({bool(name) for name, _fact in template.parameters}) > 1:
        raise Refusal(_("Name all of the parameters, or none."), field="parameters")
    if template.purpose == Template.CHOSEN and not template.body:
        raise Refusal(_("Copy the template's text here, so that staff see what they send."), field="body")
    try:
        with transaction.atomic():
            template.save()
    except IntegrityError as error:
        raise Conflict(_("This message already has a template in this language."), field="purpose") from error


def remove_template(template: Template) -> None:
    template.delete()


def numbers_at_meta() -> QuerySet[Instance]:
    return Instance.objects.filter(provider=Meta.key).exclude(state=ConnectionState.RETIRED)


def fetch_templates(instance: Instance) -> int:
    """Make the templates that staff choose from be those approved at Meta, and return how many there are."""
    approved = Meta(instance).approved_templates()
    with transaction.atomic():
        lock_rows(Instance.objects.filter(pk=instance.pk))
        # One that stays keeps its id, since an open form names it.
        stored = {(each.name, each.language): each.pk for each in templates_to_choose(instance)}
        for template in approved:
            template.instance, template.pk = instance, stored.get((template.name, template.language))
            template.save()
        templates_to_choose(instance).exclude(pk__in=[template.pk for template in approved]).delete()
    return len(approved)


def templates_to_choose(instance: Instance) -> QuerySet[Template]:
    return instance.templates.filter(purpose=Template.CHOSEN).order_by("name", "language")


def fill_in(template: Template, values: Mapping[str, str]) -> tuple[str, dict[str, Any]]:
    """The text that the patient will read, and what goes under `CHOICE`."""
    if set(values) != set(template.variables) or not all(value.strip() for value in values.values()):
        problem = _("Give a value for each of the template's variables: %(names)s.")
        raise Refusal(problem % {"names": ", ".join(template.variables) or "-"}, field="template_values")
    filled = {name: _one_line(values[name]) for name in template.variables}
    text = VARIABLE.sub(lambda match: filled[match[1]], template.body)
    if len(text) > LONGEST_TEXT:
        raise Refusal(_("With these values the template is longer than WhatsApp allows. Shorten them."))
    # As pairs, since PostgreSQL does not keep the order of an object's keys.
    return text, {"name": template.name, "language": template.language, "values": list(map(list, filled.items()))}


def is_shut_out(chat: Chat, purpose: str) -> bool:
    """Whether a message of this purpose cannot go now: the 24-hour window is closed, and it has no template."""
    is_closed = provider_for(chat.instance).has_window and not chat.is_warm
    return is_closed and not chat.instance.templates.filter(purpose=purpose).exists()


def template_for(message: Message) -> FilledTemplate | None:
    """The template for this kind of message: in the contact's language, else in the clinic's, else in any."""
    details, contact = message.details, message.chat.contact
    if (choice := details.get(CHOICE)) and message.kind == Kind.TEXT:
        given = [("" if name.isdecimal() else name, name, _one_line(value)) for name, value in choice["values"]]
        return FilledTemplate(choice["name"], choice["language"], given, 0)
    purpose = details["notice"] if details.get("facts") else Template.OTHER
    if details.get("is_for_staff"):
        purpose = Template.STAFF_ALERT
    mapped = list(Template.objects.filter(instance=message.instance, purpose=purpose))
    if not mapped or message.kind != Kind.TEXT:
        return None
    theirs, clinics = contact.spoken_language, current_clinic().language
    template = max(mapped, key=lambda each: (code_for(each.language) == theirs, code_for(each.language) == clinics))
    facts = {
        "name": contact.name,
        "clinic": current_clinic().name,
        "text": message.text,
        "options": numbered("", details.get("choices", [])),
        **details.get("facts", {}),
    }
    values = [(name, fact, _one_line(facts.get(fact, ""))) for name, fact in template.parameters]
    return FilledTemplate(template.name, template.language, values, template.buttons)


def _one_line(value: str) -> str:
    """WhatsApp refuses a value that is empty or has a line break."""
    lines = (" ".join(line.split()) for line in value.splitlines())
    return Truncator(" · ".join(filter(None, lines))).chars(LONGEST_VALUE) or "-"
