"""The product's settings, on a throwaway data folder and with cheap password hashes."""

import atexit
import os
import shutil
import tempfile
from datetime import timedelta
from pathlib import Path

from django.utils import timezone

if "BARPOINT_TEST_SERVER" not in os.environ:
    os.environ["BARPOINT_DATA_DIR"] = tempfile.mkdtemp(prefix="barpoint-tests-")
    atexit.register(shutil.rmtree, os.environ["BARPOINT_DATA_DIR"], ignore_errors=True)
    os.environ.pop("REDIS_URL", None)
    os.environ["BARPOINT_BOT_DELAY"] = os.environ["BARPOINT_SHOW_SECONDS"] = "0"
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache" / "numba"))

from barpoint.settings import *  # noqa: F403
from barpoint.settings import DATA_DIR, DATABASES

if ahead := os.environ.get("BARPOINT_TEST_SECONDS_AHEAD"):
    timezone.now = lambda real=timezone.now: real() + timedelta(seconds=float(ahead))

PASSWORD_HASHERS = [f"django.contrib.auth.hashers.{name}PasswordHasher" for name in ("MD5", "PBKDF2")]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in the product: threads cannot wait for each other on an in-memory database.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    if "BARPOINT_TEST_SERVER" not in os.environ:
        DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
SERVESTATIC_MAX_AGE = 3600  # Or most of a test server's requests would be for files that have not changed.
