"""The last look at a message of the spare lane, as the send queue is about to hand it to the provider."""

from django.utils.translation import gettext

from channels_app.models import Message
from scheduling.broadcasts.audience import obstacle_for
from scheduling.models import Broadcast, Rating, Recipient
from scheduling.notices.follow_ups import is_with_staff
from scheduling.notices.ratings import awaits_another_answer, is_worth_asking


def why_not_to_send(message: Message) -> str:
    """Empty if it may go."""
    chat = message.chat
    if recipient := Recipient.objects.filter(message=message).select_related("broadcast", "patient").first():
        if recipient.broadcast.state == Broadcast.State.STOPPED:
            return str(Broadcast.State.STOPPED.label)
        obstacle = obstacle_for(recipient, chat)
        return str(obstacle.label) if obstacle else ""
    rating = Rating.objects.filter(question=message).select_related("appointment__patient").first()
    visit = rating.appointment if rating else None
    is_wanted = visit and visit.patient.contact_id == chat.contact_id and is_worth_asking(visit)
    return "" if is_wanted and not (is_with_staff(chat) or awaits_another_answer(chat)) else gettext("Withdrawn.")
