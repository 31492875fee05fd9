"""Decoding in a child process: a thread cannot be stopped, and a crash in it would take the worker along."""

import subprocess
import sys
from typing import Literal

from django.utils.functional import Promise
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from agents.media import decoders
from agents.media.decoders import Exit

SECONDS = 20
CUT_SHORT = _("The recording arrived cut short.")
DAMAGED = _("The file is damaged, or is not what its type says.")
PROBLEMS: dict[int, str | Promise] = {
    Exit.CUT_SHORT: CUT_SHORT,
    Exit.TOO_LONG: format_lazy(
        _("The recording is longer than {minutes} minutes."), minutes=decoders.LONGEST_AUDIO_MINUTES
    ),
    Exit.SILENT: _("The recording is silent."),
    Exit.TOO_MANY_PIXELS: format_lazy(_("The image has more than {limit} megapixels."), limit=decoders.MAX_MEGAPIXELS),
    Exit.LOCKED: _("The PDF needs a password."),
    Exit.TOO_LARGE_UNPACKED: _("The file is too large once unpacked. Split it in parts, or paste its text."),
}

Form = Literal["audio", "picture", "pdf", "whole_pdf", "docx"]


class Unreadable(Exception):
    """`cause` is for staff. A `passing` one may be gone at the next attempt."""

    def __init__(self, cause: str | Promise, *, passing: bool = False) -> None:
        self.cause, self.passing = cause, passing


def decode(form: Form, data: bytes, seconds: int | None = None) -> bytes:
    try:
        command = [sys.executable, "-P", decoders.__file__, form]
        child = subprocess.run(
            command, input=data, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, timeout=seconds or SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise Unreadable(_("The file took too long to open.")) from error
    if child.returncode:
        raise Unreadable(PROBLEMS.get(child.returncode, DAMAGED))
    return child.stdout
