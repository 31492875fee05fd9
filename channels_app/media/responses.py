"""Handing a stored file to a browser or a provider."""

import re
from http import HTTPStatus

from django.http import FileResponse

from channels_app.media.storage import MediaUnavailable, open_media
from channels_app.models import Media

OPAQUE = "application/octet-stream"


def media_response(media: Media, byte_range: str = "") -> FileResponse:
    """The sender chose the type and the name, so a browser is told to save the file and to run nothing in it."""
    mime = media.mime if re.fullmatch(r"[\w.+-]+/[\w.+-]+(; ?[\w=-]+)?", media.mime, re.ASCII) else OPAQUE
    file = open_media(media)
    response = FileResponse(file, content_type=mime, as_attachment=True, filename=media.safe_name)
    response["Content-Security-Policy"] = "sandbox"
    # A browser's player asks for "from here to the end", and without it can neither seek nor show the length.
    size = int(response["Content-Length"])
    if (asked := re.fullmatch(r"bytes=([0-9]{1,10})-", byte_range)) and (start := int(asked[1])) < size:
        file.seek(start)
        response.status_code = HTTPStatus.PARTIAL_CONTENT
        response["Content-Length"], response["Content-Range"] = size - start, f"bytes {start}-{size - 1}/{size}"
    return response


def preview_response(media: Media) -> FileResponse:
    if media.message.deleted_at or not media.preview:
        raise MediaUnavailable("The file was deleted, or is not an image.")
    return FileResponse(media.preview.storage.open(media.preview.name), content_type="image/jpeg")
