from collections.abc import Callable
from tempfile import TemporaryFile
from typing import IO, Any

from django.http import FileResponse


def download(name: str, write: Callable[[IO[bytes]], str]) -> Any:
    """The file is named by the reference that `write` returns."""
    file = TemporaryFile()  # noqa: SIM115  (the response closes it)
    reference = write(file)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}-{reference}.zip")
