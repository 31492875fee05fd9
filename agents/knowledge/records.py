"""Saving and removing documents, within the clinic's limit."""

import uuid
from collections.abc import Iterable

from django.db import transaction
from django.db.models import Sum
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from agents.knowledge.models import Document
from agents.knowledge.passages import passages_in
from agents.media.decoders import DOCUMENT_CHARACTERS
from common.errors import Refusal
from common.text import storable
from scheduling.catalog.coverage import lock_catalog

# For all of a clinic's documents together: each process that answers its patients holds their index in memory.
MAX_CHARACTERS = DOCUMENT_CHARACTERS
MAX_LINES = 100_000
MAX_DOCUMENTS = 500


def check_length(characters: int, lines: int = 0) -> None:
    if characters > MAX_CHARACTERS or lines > MAX_LINES:
        limits = {"characters": MAX_CHARACTERS, "lines": MAX_LINES}
        problem = _(
            "A clinic's documents may have %(characters)s characters and %(lines)s lines in all, and this would "
            "pass that. Shorten it, or remove another document."
        )
        shown = {name: number_format(limit, force_grouping=True) for name, limit in limits.items()}
        raise Refusal(problem % shown, field="text")


def save_document(document: Document) -> Document:
    check_length(len(document.text.replace("\r\n", "\n")))
    lines = storable(document.text).strip().splitlines()
    check_length(0, sum(map(bool, lines)))
    document.text = "\n".join(lines)
    document.characters, document.passages = len(document.text), sum(1 for _each in passages_in(document.text))
    if not document.passages:
        raise Refusal(_("The document has no text."), field="text")
    with transaction.atomic():
        lock_catalog()
        others = Document.objects.exclude(pk=document.pk)
        used = others.aggregate(characters=Sum("characters", default=0), passages=Sum("passages", default=0))
        check_length(used["characters"] + document.characters, used["passages"] + document.passages)
        if others.count() >= MAX_DOCUMENTS:
            raise Refusal(
                _("A clinic may have %(count)s documents. Join some, or remove one.") % {"count": MAX_DOCUMENTS}
            )
        document.revision = uuid.uuid4()
        document.save()
    return document


@transaction.atomic
def import_documents(titled_texts: Iterable[tuple[str, str]]) -> None:
    """Each takes the place of the document with its title, so that a new version leaves no old rules behind."""
    lock_catalog()
    for title, text in titled_texts:
        document = Document.objects.filter(title=title).defer("text").first() or Document(title=title)
        document.text = text
        save_document(document)


def keep_as_a_document(title: str, text: str) -> None:
    """Beside any other of that title, unless it says the same."""
    if not Document.objects.filter(title=title, text=text).exists():
        save_document(Document(title=title, text=text))


def remove_document(document: Document) -> None:
    document.delete()
