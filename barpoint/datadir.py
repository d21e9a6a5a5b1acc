"""The one folder that Barpoint writes to. Finding it, as the settings do, writes nothing."""

import os
import secrets
from pathlib import Path

from django.utils.functional import lazy
from filelock import FileLock
from platformdirs import user_data_path

VARIABLE = "BARPOINT_DATA_DIR"
NEARBY = Path("barpoint-data")
SECRET = "secret"


def locate(*, demo: bool = False) -> Path:
    """The demo's made-up club has a folder of its own, unless it is told where to go."""
    if named := os.environ.get(VARIABLE):
        folder = Path(named).expanduser()
    elif demo and not os.environ.get("DATABASE_URL"):
        folder = user_data_path("barpoint-demo", appauthor=False)
    elif NEARBY.is_dir():
        folder = NEARBY
    else:
        folder = user_data_path("barpoint", appauthor=False)
    return folder.resolve()


def make(folder: Path) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def secret_key(folder: Path, name: str = SECRET) -> str:
    """Made on first use. The lock makes processes that start together agree."""
    path = folder / name
    if secret := path.exists() and path.read_text():
        return secret
    make(folder)
    with FileLock(folder / f"{name}.lock"):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(64))
        return path.read_text()


lazy_secret = lazy(secret_key, str)
"""Read at each use, so that every running process takes up the secret that a restore brings."""
