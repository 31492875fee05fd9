"""Readable shades of any colour."""

import colorsys
from bisect import bisect_left
from functools import lru_cache

WEIGHTS = ["50", "100", "200", "300", "400", "500", "600", "700", "800", "900", "950"]
# The luminance of each shade of a brand's colour. Contrast depends on nothing else, so any hue is readable.
LUMINANCES = dict(zip(WEIGHTS, [0.95, 0.88, 0.78, 0.66, 0.5, 0.33, 0.14, 0.1, 0.07, 0.05, 0.022], strict=True))
STEPS = 1000


@lru_cache(maxsize=256)
def shades_of(colour: str) -> dict[str, str]:
    """The shades of a colour such as #7c3aed, with its hue and saturation."""
    hue, _lightness, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(colour[1:])))

    def at(step: int) -> tuple[float, float, float]:
        return colorsys.hls_to_rgb(hue, step / STEPS, saturation)

    def shade(luminance: float) -> str:
        step = bisect_left(range(STEPS), luminance, key=lambda step: _luminance(at(step)))
        return "#" + bytes(round(part * 255) for part in at(step)).hex()

    return {weight: shade(luminance) for weight, luminance in LUMINANCES.items()}


def _luminance(rgb: tuple[float, float, float]) -> float:
    """As WCAG defines it."""
    red, green, blue = (part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in rgb)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
