"""The format that docs/developing/extending.md shows, from a package of its own."""

import shutil
import tomllib

import pytest

from tests.support import ROOT
from tourney.formats import FORMATS

EXAMPLE = ROOT / "examples/stepladder"


@pytest.fixture
def _installed(tmp_path, monkeypatch):
    """What an installer leaves: the module, and its entry point in a dist-info folder."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    ((group, entries),) = project["entry-points"].items()
    (info := tmp_path / "barpoint_stepladder-1.0.dist-info").mkdir()
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\nstepladder = {entries['stepladder']}\n")
    shutil.copy(EXAMPLE / "stepladder.py", tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    assert FORMATS
    monkeypatch.delattr(FORMATS, "_all")


@pytest.mark.usefixtures("_installed")
def test_it_gets_the_form_the_desk_the_public_page_corrections_and_the_api(club, client, api):
    client.force_login(club.director)
    assert "Stepladder" in client.get("/events/new/").text
    made = api(club.director).post(
        "/api/v1/events/", {"name": "Finals", "format": "stepladder"}, format="json"
    )
    assert made.status_code == 201
    night = club.start("stepladder", "ABCDE")
    night.results("E>D", "E>C")
    assert "Step 3" in client.get(f"/events/{night.id}/desk/").text
    night.correct("D>E")
    assert (night.listed("void"), night.listed()) == (["B-E", "C-E"], ["C-D"])
    night.results("D>C", "B>D", "B>A")
    standings = api().get(f"/api/v1/events/{night.id}/standings/").json()
    assert [(row["name"], row["place"]) for row in standings] == list(zip("BADCE", range(1, 6), strict=True))
    assert "Step 2" in client.get(f"/events/{night.id}/").text


def test_the_docs_show_this_very_code():
    assert (EXAMPLE / "stepladder.py").read_text() in (ROOT / "docs/developing/extending.md").read_text()
