"""The one folder that Barpoint writes to."""

import secrets
from pathlib import Path

from filelock import FileLock


def prepare(folder: str) -> Path:
    path = Path(folder).resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def secret_key(folder: Path) -> str:
    """The site's secret, made on first start. The lock makes processes that start together agree."""
    path = folder / "secret"
    with FileLock(folder / "secret.lock"):
        if not path.exists() or not path.read_text():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(64))
        return path.read_text()
