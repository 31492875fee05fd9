"""The clinic's labels."""

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from common.errors import Conflict, Refusal
from tenants.models import Label

MOST_LABELS = 200
# What parts the labels of a spreadsheet's cell.
SEPARATORS = ",;|"


def save_label(label: Label) -> Label:
    label.name = " ".join(label.name.split())
    if set(SEPARATORS) & set(label.name):
        raise Refusal(_("A label's name cannot hold a comma, a semicolon or a vertical bar."), field="name")
    if label.pk is None and Label.objects.count() >= MOST_LABELS:
        raise Conflict(_("A clinic has at most %(count)s labels.") % {"count": MOST_LABELS})
    try:
        with transaction.atomic():
            label.save()
    except IntegrityError as error:
        raise Conflict(_("Another label has this name."), field="name") from error
    return label
