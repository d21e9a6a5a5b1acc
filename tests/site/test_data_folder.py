import os
import subprocess
import sys

import pytest

from barpoint import datadir
from bots.weights import local_folder
from tools.sites.processes import BARPOINT, site_environment

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it moves the user's folder by XDG_DATA_HOME")


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("BARPOINT_DATA_DIR", "DATABASE_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


def run(*command):
    environment = os.environ | {"PYTHONPATH": site_environment(datadir.NEARBY)["PYTHONPATH"]}
    environment["DJANGO_SETTINGS_MODULE"] = "barpoint.settings"
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_a_named_folder_comes_first_then_one_that_is_here_then_the_users(home, tmp_path, monkeypatch):
    def folders():
        assert local_folder() == datadir.locate() / "weights"
        return datadir.locate(), datadir.locate(demo=True)

    assert folders() == (home / "barpoint", home / "barpoint-demo")
    (tmp_path / "barpoint-data").mkdir()
    assert folders() == (tmp_path / "barpoint-data", home / "barpoint-demo")
    monkeypatch.setenv("BARPOINT_DATA_DIR", "club")
    assert folders() == (tmp_path / "club", tmp_path / "club")


@pytest.mark.server
def test_a_command_says_which_site_it_is_on(home):
    said = run(*BARPOINT, "showmigrations", "site")
    assert said.stderr == f"The site's data is in {home / 'barpoint'}.\n" and str(home) not in said.stdout


@pytest.mark.server
def test_the_demo_leaves_the_real_site_alone(home):
    assert "Cannot listen" in run(*BARPOINT, "serve", "--port", "-1", "--demo").stderr
    assert [folder.name for folder in home.iterdir()] == ["barpoint-demo"]


@pytest.mark.server
def test_loading_the_project_as_mypy_does_writes_nothing(home, tmp_path):
    assert run(sys.executable, "-c", "import django; django.setup()").returncode == 0
    assert list(tmp_path.iterdir()) == []
