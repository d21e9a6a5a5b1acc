"""The README's commands, in a copy of the scripts whose project has no packages to fetch."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from scripts.launch import PYTHONS, find_python
from tests.support import ROOT

REPORT = "import json, sys; print(json.dumps([sys.prefix, *sys.argv[1:]])); sys.exit(7)"


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "Club night é"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    (folder / "requirements.txt").touch()
    (folder / "manage.py").write_text(REPORT)
    return folder


def run(project, *arguments, python=sys.executable):
    environment = {name: value for name, value in os.environ.items() if name != "BARPOINT_VENV"}
    command = [project / "scripts" / ("run.cmd" if os.name == "nt" else "run"), *arguments]
    return subprocess.run(
        command, env=environment | {"PYTHON": python}, capture_output=True, encoding="utf-8"
    )


@pytest.mark.slow
def test_it_installs_once_passes_arguments_on_and_notices_new_pins(project):
    first, second = run(project, "--host", "two words"), run(project)
    assert first.returncode == 7 and "Installing" in first.stdout and "Installing" not in second.stdout
    assert json.loads(first.stdout.splitlines()[-1]) == [
        str(project / ".venv"),
        "serve",
        "--host",
        "two words",
    ]
    (project / "requirements.txt").write_text("not a requirement !")
    broken = run(project)
    assert broken.returncode == 1 and "could not be installed" in broken.stderr


@pytest.mark.slow
def test_it_reaches_every_command_with_the_servers_data_and_the_callers_folder(
    project, tmp_path, monkeypatch
):
    report = "import os, sys; print(*sys.argv[1:], os.getcwd(), os.environ['BARPOINT_DATA_DIR'], sep='|')"
    (project / "manage.py").write_text(report)
    (project / "barpoint-data").mkdir()
    monkeypatch.delenv("BARPOINT_DATA_DIR")
    monkeypatch.chdir(tmp_path)
    printed = run(project, "restore", "night.sqlite3").stdout.splitlines()[-1]
    assert printed.split("|") == ["restore", "night.sqlite3", str(tmp_path), str(project / "barpoint-data")]


def test_a_python_without_wheels_is_refused_by_name(monkeypatch):
    monkeypatch.setattr("scripts.launch.PYTHONS", ["2.98", "2.99"])
    monkeypatch.delenv("PYTHON", raising=False)
    with pytest.raises(SystemExit, match=r"needs a Python from 2\.98 to 2\.99"):
        find_python()


def test_the_readme_names_the_pythons_that_are_checked():
    named = re.search(r"Python (3\.\d+) to (3\.\d+)", (ROOT / "README.md").read_text(encoding="utf-8"))
    assert named.groups() == (PYTHONS[0], PYTHONS[-1])


def test_no_module_but_training_needs_what_windows_or_an_intel_mac_lacks():
    lacking = {"fcntl", "grp", "llvmlite", "numba", "pwd", "resource", "termios", "uvloop"}
    sources = [
        path
        for package in ("barpoint", "bots", "games", "tourney")
        for path in (ROOT / package).rglob("*.py")
        if "training" not in path.parts
    ]
    imported = re.compile(r"^(?:import|from) (\w+)", re.MULTILINE)
    assert [
        path for path in sources if lacking & set(imported.findall(path.read_text(encoding="utf-8")))
    ] == []
