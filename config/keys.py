"""Secret keys that an install makes for itself."""

import os
import tempfile
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path


def stored_key(path: Path, size: int = 32) -> str:
    """Return the key kept at `path`, making it on first use. Fernet takes 32 bytes."""
    if not path.exists():
        with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
            draft.write(urlsafe_b64encode(os.urandom(size)))
            draft.flush()
            os.fsync(draft.fileno())
            # A link never overwrites, so processes that start together agree on one key.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
