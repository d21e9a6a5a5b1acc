import os
from contextlib import suppress
from pathlib import Path

import pytest

from tools.sites.servers import MissingProgram, find_program

ROOT = Path(__file__).parents[2]
PASSWORD = "six-point-prime"


def program(*names):
    """The first of these programs that is installed. Without one a test is skipped, but in CI it fails."""
    for name in names:
        with suppress(MissingProgram):
            return find_program(name)
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")


def chromium(*, whole=False):
    """The headless shell is quicker, but shows no notifications."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return program(*names) if whole else program("chromium-headless-shell", *names)


def case_path(name):
    """Test data that is kept beside the project, and not in it."""
    path = ROOT.parent / "shared" / "cases" / name
    if not path.exists():
        pytest.skip(f"the outside test cases are absent: {name}")
    return path
