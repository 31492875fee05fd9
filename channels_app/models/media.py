import uuid

from django.db import models

from channels_app.models.message import Message
from common.fields import EncryptedField
from tenants.models import ClinicOwned


def private_path(media: "Media", given_name: str) -> str:
    """A name of our own: the sender's is untrusted."""
    return f"{media.clinic_id}/{uuid.uuid4().hex}"


class Media(ClinicOwned):
    """The file of a message. A received one is fetched from the provider when it is first asked for."""

    message = models.OneToOneField(Message, on_delete=models.CASCADE, related_name="media")
    mime = models.CharField(max_length=100, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    file_name = models.CharField(max_length=200, blank=True)
    seconds = models.PositiveIntegerField(default=0)
    ptt = models.BooleanField(default=False)
    # What the provider needs to hand the file over. It includes the file's decryption key.
    locator = EncryptedField(blank=True)
    file = models.FileField(upload_to=private_path, blank=True)

    def __str__(self) -> str:
        return self.file_name or self.mime
