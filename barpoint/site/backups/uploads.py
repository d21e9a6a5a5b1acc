"""A backup that is sent from a browser, and waits to be restored.

It may be far larger than any other request. Django stores a body before it knows who sent it, so the form's
address holds a ticket, which the gateway can check unaided.
"""

import re
import secrets
import shutil
import tempfile
from datetime import timedelta
from pathlib import Path
from urllib.parse import parse_qs

from django.conf import settings
from django.core import signing
from django.core.files.uploadedfile import UploadedFile

from barpoint import datadir

from . import archive
from .errors import writing_to

NAME = re.compile(r"upload-[0-9a-f]{16}\.sqlite3")
TICKET_LASTS = timedelta(days=1)
COPIES = 3
"""The request, the file that Django takes out of it, and the one that is kept."""


def folder() -> Path:
    return Path(settings.DATA_DIR) / "uploaded"


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="backup-upload")


def ticket() -> str:
    return _signer().sign("upload")


def allowance(query: bytes) -> int:
    """How many bytes a request with this query may hold: with a ticket, what the disks have room for."""
    if not query.startswith(b"ticket="):
        return 0
    try:
        _signer().unsign(parse_qs(query.decode("latin-1")).get("ticket", [""])[0], max_age=TICKET_LASTS)
    except signing.BadSignature:
        return 0
    return min(shutil.disk_usage(disk).free for disk in (settings.DATA_DIR, tempfile.gettempdir())) // COPIES


def keep(upload: "UploadedFile[bytes]") -> Path:
    """In place of any earlier one."""
    discard()
    with writing_to(folder()):
        datadir.make(folder())
    with archive.drafting(folder()) as draft:
        with draft.open("wb") as file:
            file.writelines(upload.chunks())
        archive.check_restorable(draft, upload.name or "")
        return draft.rename(folder() / f"upload-{secrets.token_hex(8)}.sqlite3")


def discard() -> None:
    for path in folder().glob("upload-*"):
        path.unlink(missing_ok=True)
