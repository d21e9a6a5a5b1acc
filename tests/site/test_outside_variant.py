"""The variant that docs/developing/variants.md shows, from a package of its own."""

import os
import shutil
import tomllib

import pytest

from tests.support import ROOT
from tests.support.server import Server
from tests.support.sockets import newcomer
from tools.sites.api import direct
from tools.sites.processes import manage, site_environment, wait_until

EXAMPLE = ROOT / "examples/straggler"


def install_example(folder):
    """What an installer leaves: the module, and its entry point in a dist-info folder."""
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    ((group, entries),) = project["entry-points"].items()
    (info := folder / "barpoint_straggler-1.0.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{group}]\nstraggler = {entries['straggler']}\n")
    shutil.copy(EXAMPLE / "straggler.py", folder)
    return folder


@pytest.mark.server
@pytest.mark.slow
def test_an_event_is_played_with_it(tmp_path):
    path = os.pathsep.join([str(ROOT), str(install_example(tmp_path / "packages"))])
    with Server(tmp_path, PYTHONPATH=path) as server:
        assert b"Two blots in reach." in direct.open(f"{server.url}/rules/straggler/").read()
        director = newcomer(server.url)
        settings = {"format": "single-elimination", "match_points": "3", "variant": "straggler"}
        event = f"events/{director.post('events/', name='Outside', **settings)['id']}/"
        for level in ("easy", "easy", "normal", "hard"):
            director.post(f"{event}entrants/", bot=level)
        director.post(f"{event}start/")
        wait_until(lambda: director.get(event)["status"] == "finished", "the event")
        logs = [
            director.get(f"matches/{p['match']}/record/")["actions"]
            for p in director.get(f"{event}pairings/")
        ]
    assert any(action.get("text", "").endswith("filled the bar.") for log in logs for action in log)
    with pytest.raises(RuntimeError, match="has played straggler"):
        manage(site_environment(tmp_path), "serve", "--port", "0")


def test_the_docs_show_this_very_code():
    assert (EXAMPLE / "straggler.py").read_text() in (ROOT / "docs/developing/variants.md").read_text()
