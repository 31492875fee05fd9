"""The operator's own name, colour and logo."""

import io
from dataclasses import dataclass
from hashlib import sha256

from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from common.errors import Refusal
from tenants.models import Install

PRODUCT = "Balcão"
LARGEST_LOGO = 1024 * 1024
MOST_PIXELS = 4096 * 4096
LOGO_BOX = (256, 128)


@dataclass(frozen=True)
class Brand:
    name: str
    colour: str
    # Empty if there is no logo.
    logo_digest: str


def current_brand() -> Brand:
    """Read each time, so that every process shows a change at once."""
    name, colour, digest = Install.objects.values_list("name", "colour", "logo_digest").first() or ("", "", "")
    return Brand(name or PRODUCT, colour, digest)


def save_brand(name: str, colour: str) -> None:
    Install.objects.update_or_create(pk=1, defaults={"name": name, "colour": colour.lower()})


def save_logo(upload: UploadedFile | None) -> None:
    """None removes the logo."""
    logo = _redrawn(upload) if upload else b""
    digest = sha256(logo).hexdigest()[:16] if logo else ""
    Install.objects.update_or_create(pk=1, defaults={"logo": logo, "logo_digest": digest})


def _redrawn(upload: UploadedFile) -> bytes:
    """Only the pixels are kept, as a small PNG that is at most twice as wide as it is high."""
    from PIL import Image, ImageOps  # late, so that only a process that gets a logo pays its memory

    too_large = Refusal(_("A logo may have up to 1 MB and 4096 × 4096 pixels."), field="new_logo")
    if (upload.size or 0) > LARGEST_LOGO:
        raise too_large
    try:
        upload.seek(0)
        image = Image.open(upload, formats=["PNG", "JPEG", "WEBP"])
        if image.width * image.height > MOST_PIXELS:
            raise too_large
        picture = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise Refusal(_("This is not a PNG, JPEG or WebP picture, or it is damaged."), field="new_logo") from error
    picture.thumbnail(LOGO_BOX)
    canvas, output = Image.new("RGBA", (picture.width, max(picture.height, picture.width // 2))), io.BytesIO()
    canvas.paste(picture, (0, (canvas.height - picture.height) // 2))
    canvas.save(output, "PNG")
    return output.getvalue()


@require_safe
def logo_view(request: HttpRequest, digest: str) -> HttpResponse:
    """Public, as the log-in page shows it. A new logo has a new address, so browsers may keep it."""
    logo = Install.objects.filter(logo_digest=digest).values_list("logo", flat=True).first()
    if not logo:
        raise Http404
    return HttpResponse(bytes(logo), "image/png", headers={"Cache-Control": "public, max-age=31536000, immutable"})
