"""What the model gets of a patient's images and documents."""

import base64
import json
import re
from collections.abc import Sequence
from typing import Any

from agents.models import MediaSettings
from channels_app.models import Media, Message, Origin
from common.text import fold

# Few files are shown to the model, because each is paid for again on every request.
MOST_FILES = 3
A_RESULT = re.compile(
    r"\b(?:(?:valor(?:es)?|intervalos?|faixas?) de referencia|laudo|impressao diagnostica|resultados? d[eo]s? exames?"
    r"|reference (?:range|interval|value)s?|(?:lab|laboratory|test) results?|(?:findings|impression) ?:)"
)


def shown_to_the_model(messages: Sequence[Message]) -> dict[int, Media]:
    """The latest files that the clinic lets it read, by message."""
    received = [message for message in messages if message.origin == Origin.CONTACT and hasattr(message, "media")]
    if not received:
        return {}
    allowed = MediaSettings.current()
    readable = [message.media for message in received if _may_read(message.media, allowed)]
    return {media.message_id: media for media in readable[-MOST_FILES:]}


def _may_read(media: Media, allowed: MediaSettings) -> bool:
    if media.preview:
        return allowed.reads_images
    return allowed.reads_pdfs and bool(media.excerpt) and not A_RESULT.search(" ".join(fold(media.excerpt).split()))


def with_file(caption: str, media: Media) -> str | list[dict[str, Any]]:
    """The content of the patient's message."""
    if not media.preview:
        excerpt = json.dumps(media.excerpt, ensure_ascii=False)
        return f"[PDF, which staff also have. Its text: {excerpt}] {caption}".strip()
    with media.preview.storage.open(media.preview.name) as file:
        url = f"data:image/jpeg;base64,{base64.b64encode(file.read()).decode()}"
    return [
        {"type": "text", "text": f"[image, which staff also have] {caption}".strip()},
        {"type": "image_url", "image_url": {"url": url}},
    ]
