import re
import unicodedata
import uuid

from django.db import models
from django.db.models.signals import post_delete

from channels_app.models.message import Message
from common.fields import EncryptedField, index_where_set
from tenants.files import remove_files
from tenants.models import ClinicOwned, Held


def private_path(media: "Media", given_name: str) -> str:
    """A random storage path. The sender's file name is untrusted, so it is not used."""
    return f"{media.clinic_id}/{uuid.uuid4().hex}"


class Media(ClinicOwned, Held):
    """The file of a message. Those with a `due_at` are waiting to be fetched and read."""

    message = models.OneToOneField(Message, on_delete=models.CASCADE, related_name="media")
    mime = models.CharField(max_length=100, blank=True)
    size = models.PositiveBigIntegerField(default=0)
    file_name = models.CharField(max_length=200, blank=True)
    seconds = models.PositiveIntegerField(default=0)
    ptt = models.BooleanField(default=False)
    # What the provider needs to hand the file over. It includes the file's decryption key.
    locator = EncryptedField(blank=True)
    file = models.FileField(upload_to=private_path, blank=True)

    due_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Why it could not be fetched or read, for staff.
    problem = models.CharField(max_length=300, blank=True)
    # An image, downscaled and encoded again by us, and the start of a PDF's text. A transcript is the message's text.
    preview = models.FileField(upload_to=private_path, blank=True)
    excerpt = models.TextField(blank=True)

    class Meta:
        indexes = [index_where_set("due_at", "media_due")]

    def __str__(self) -> str:
        return self.file_name or self.mime

    @property
    def safe_name(self) -> str:
        """The file name with no path, and none of the Unicode marks that make "fdp.exe" read as a PDF."""
        name = re.split(r"[/\\]", self.file_name)[-1]
        return re.sub(r"[^\w. (),+-]", "_", unicodedata.normalize("NFC", name)).strip(". ") or self.message.kind


post_delete.connect(remove_files, Media)
