"""The templates that reach someone outside WhatsApp's 24-hour window."""

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from channels_app.models import Chat, Instance, Kind, Message, Template
from channels_app.providers.base import FilledTemplate
from channels_app.providers.registry import PROVIDERS, provider_for
from common.errors import Conflict, Refusal
from common.languages import code_for
from common.text import numbered
from tenants.scope import current_clinic

# The facts that any template may use, besides those that its notice was written from.
COMMON_FACTS = ["name", "clinic", "text", "options"]
# A whole template holds 1024 characters.
LONGEST_VALUE = 800


def instances_with_templates() -> QuerySet[Instance]:
    return Instance.objects.filter(provider__in=[provider.key for provider in PROVIDERS if provider.sends_templates])


def save_template(template: Template) -> None:
    if not provider_for(template.instance).sends_templates:
        raise Refusal(_("This number's provider has no templates."), field="instance")
    if len({bool(name) for name, _fact in template.parameters}) > 1:
        raise Refusal(_("Name all of the parameters, or none."), field="parameters")
    try:
        with transaction.atomic():
            template.save()
    except IntegrityError as error:
        raise Conflict(_("This message already has a template in this language."), field="purpose") from error


def remove_template(template: Template) -> None:
    template.delete()


def is_shut_out(chat: Chat, purpose: str) -> bool:
    """Whether a message of this purpose cannot go now: the 24-hour window is closed, and it has no template."""
    is_closed = provider_for(chat.instance).has_window and not chat.is_warm
    return is_closed and not chat.instance.templates.filter(purpose=purpose).exists()


def template_for(message: Message) -> FilledTemplate | None:
    """The template for this kind of message: in the contact's language, else in the clinic's, else in any."""
    details, contact = message.details, message.chat.contact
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
