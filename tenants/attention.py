"""The one list of what needs a person."""

from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError, models, transaction
from django.dispatch import Signal
from django.utils import timezone, translation
from django.utils.functional import Promise
from django.utils.translation import gettext as _

from common.errors import Conflict
from tenants.models import AttentionItem, AttentionKind, User
from tenants.scope import current_clinic

# Sent by the subject's model, with `item` and `by`, before a person's change to one item. A receiver may refuse.
item_resolving = Signal()
item_reopening = Signal()


def open_items(subject: models.Model | None = None) -> models.QuerySet[AttentionItem]:
    items = AttentionItem.objects.filter(resolved_at__isnull=True)
    if subject is None:
        return items
    return items.filter(subject_type=ContentType.objects.get_for_model(subject), subject_id=subject.pk)


def items_about(model: type[models.Model]) -> models.QuerySet[AttentionItem]:
    return AttentionItem.objects.filter(subject_type=ContentType.objects.get_for_model(model))


def ask_for_attention(
    kind: AttentionKind, subject: models.Model, detail: str | Promise = "", *, urgent: bool = False
) -> AttentionItem:
    """Open an item, or bring the open one up to date. A lazy `detail` is written in the clinic's language."""
    with translation.override(current_clinic().language):
        about, text = str(subject)[:200], str(detail)[:2000]
    urgent = urgent and not getattr(subject, "is_test", False)  # nobody should run because of Try it
    item, _ = open_items().update_or_create(
        kind=kind,
        subject_type=ContentType.objects.get_for_model(subject),
        subject_id=subject.pk,
        defaults={"about": about, "detail": text, **({"urgent": True} if urgent else {})},
    )
    return item


def add_to_item(kind: AttentionKind, subject: models.Model, line: str | Promise, *, urgent: bool = False) -> None:
    """As `ask_for_attention`, but what the open item already says is kept."""
    earlier = open_items(subject).filter(kind=kind).values_list("detail", flat=True).first() or ""
    with translation.override(current_clinic().language):
        lines = [earlier] if str(line) in earlier else [earlier, str(line)]
    ask_for_attention(kind, subject, " · ".join(filter(None, lines)), urgent=urgent)


def report_after_restore(subject: models.Model, line: str, *, urgent: bool = False) -> None:
    """Add `line` to the one item that lists what a restore left in doubt about `subject`."""
    add_to_item(AttentionKind.RESTORED, subject, line, urgent=urgent)


def resolve(items: models.QuerySet[AttentionItem], *, by: User | None = None) -> int:
    return items.filter(resolved_at__isnull=True).update(resolved_at=timezone.now(), resolved_by=by, due_at=None)


@transaction.atomic
def resolve_item(item: AttentionItem, *, by: User) -> None:
    item_resolving.send(item.subject_type.model_class(), item=item, by=by)
    resolve(AttentionItem.objects.filter(pk=item.pk), by=by)


def reopen_item(item: AttentionItem, *, by: User) -> None:
    if item.resolved_at is None:
        return
    if not item.can_be_reopened or item.subject is None:
        raise Conflict(_("This item cannot be reopened: it was decided, or what it was about is gone."))
    try:
        with transaction.atomic():
            item_reopening.send(item.subject_type.model_class(), item=item, by=by)
            item.update(resolved_at=None, resolved_by=None)
    except IntegrityError as error:
        raise Conflict(_("A newer item about the same thing is already open.")) from error


def move_items(source: models.Model, target: models.Model) -> None:
    """Make the items about `source` be about `target`, which is absorbing it."""
    resolve(open_items(source).filter(kind__in=list(open_items(target).values_list("kind", flat=True))))
    AttentionItem.objects.filter(subject_type=ContentType.objects.get_for_model(source), subject_id=source.pk).update(
        subject_id=target.pk
    )
