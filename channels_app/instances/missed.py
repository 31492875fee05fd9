"""Which of the events in a gateway's history we have yet to store."""

from channels_app.models import Instance, Message
from channels_app.providers.events import Event, Written


def not_stored(instance: Instance, events: list[Event]) -> list[Event]:
    ids = {event.provider_id for event in events if isinstance(event, Written)} - set(instance.caught_up_ids)
    settled = Message.objects.filter(instance=instance, provider_id__in=ids, due_at=None)
    known = set(settled.values_list("provider_id", flat=True))
    # Read last, since an erasure may have run while we asked.
    known.update(Instance.objects.values_list("caught_up_ids", flat=True).get(pk=instance.pk))
    return [event for event in events if not (isinstance(event, Written) and event.provider_id in known)]
