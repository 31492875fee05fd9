import logging

from django.conf import settings
from django.core.mail import send_mail
from django.db import close_old_connections, connection

logger = logging.getLogger(__name__)


def mail(address: str, subject: str, text: str) -> bool:
    """Send an e-mail, and return whether the mail server accepted it."""
    if not settings.EMAIL_IS_SET_UP:
        return False
    if not connection.in_atomic_block:
        close_old_connections()  # hands a pooled connection back, since a mail server may hang
    try:
        send_mail(" ".join(subject.split()), text, None, [address])
    except OSError as error:
        logger.warning("The mail server did not take a message: %s", type(error).__name__)
        return False
    return True
