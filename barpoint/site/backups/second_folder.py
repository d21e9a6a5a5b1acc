"""Copies of the backups on another disk: a stick, or a drive that syncs."""

import os
import shutil
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from barpoint.core.errors import Refusal

from . import archive, series
from .errors import writing_to

INSIDE = "barpoint-backups"
"""Made only when the folder is chosen, so that a missing stick is noticed even if its mount point stays."""


def _setting() -> Path:
    return Path(settings.DATA_DIR) / "second-folder"


def chosen() -> Path | None:
    named = _setting().exists() and _setting().read_text(encoding="utf-8")
    return Path(named) if named else None


def choose(typed: str) -> None:
    """With nothing typed, there is no second folder. Copies that were made stay."""
    if not typed:
        _setting().unlink(missing_ok=True)
        return
    # pathlib's own methods raise for an unknown user, and for a name that is too long.
    folder = Path(os.path.expanduser(typed.strip('"')))  # noqa: PTH111
    if not folder.is_absolute() or not os.path.isdir(folder):  # noqa: PTH112
        sentence = _("The computer that runs Barpoint has no folder %(folder)s. Give its whole path.")
        raise Refusal(sentence % {"folder": typed})
    if folder.resolve().is_relative_to(settings.DATA_DIR):
        raise Refusal(_("That is inside the site's own data folder. Choose one on another disk."))
    if folder.name == INSIDE:
        folder = folder.parent
    with writing_to(folder):
        (folder / INSIDE).mkdir(mode=0o700, exist_ok=True)
    with archive.drafting(settings.DATA_DIR) as draft:
        draft.write_text(str(folder), encoding="utf-8")
        draft.replace(_setting())


def copy(backup: series.Backup, folder: Path) -> None:
    target = folder / INSIDE / backup.path.name
    with archive.drafting(target.parent) as draft:
        if target.exists():
            return
        with backup.path.open("rb") as reader, draft.open("wb") as writer:
            shutil.copyfileobj(reader, writer)
            writer.flush()
            os.fsync(writer.fileno())
        archive.check_whole(draft)
        draft.rename(target)
    with writing_to(target.parent):
        series.thin(target.parent, sparing=target)
