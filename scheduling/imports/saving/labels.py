"""The labels that a row names."""

from django.utils.translation import gettext as _

from common.text import fold
from scheduling.imports.records import Record
from tenants.clinics.labels import MOST_LABELS, save_label
from tenants.models import Label


class Labels:
    def __init__(self) -> None:
        self.listed = {label.folded_name: label for label in Label.objects.all()}
        # Also those that a preview would add.
        self.names = set(self.listed)

    def that_fit(self, record: Record) -> list[str]:
        for name in record.labels:
            if len(self.names) < MOST_LABELS:
                self.names.add(fold(name))
            elif fold(name) not in self.names:
                record.add_note(_("A clinic has at most %(count)s labels.") % {"count": MOST_LABELS})
        return [name for name in record.labels if fold(name) in self.names]

    def listed_or_added(self, name: str) -> Label:
        if fold(name) not in self.listed:
            self.listed[fold(name)] = save_label(Label(name=name))
        return self.listed[fold(name)]
