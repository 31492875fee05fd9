"""Finding "I have paid" in what a contact wrote, whichever responder answered it."""

from datetime import datetime

from django.utils import translation

from agents.reader.sentences import clauses_in
from channels_app.models import Contact, Message, Origin


def claims_to_have_paid(contact: Contact, since: datetime) -> bool:
    written = Message.objects.filter(chat__contact=contact, origin=Origin.CONTACT, created_at__gt=since)
    with translation.override(contact.spoken_language):
        clauses = (clause for text in written.values_list("text", flat=True) for clause in clauses_in(text))
        return any(clause.says_it_is_paid for clause in clauses)
