"""Install Barpoint into a clean environment outside the checkout, and run an event with it.

With no argument it builds the wheel; otherwise the argument is what to install, such as a git URL.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import PASSWORD, ROOT
from tools.sites.api import Api, direct
from tools.sites.processes import Web, free_port, site_environment, wait_until


def install(folder: Path, source: str | None) -> Path:
    if source is None:
        subprocess.run(
            [sys.executable, "-m", "build", "--outdir", folder, ROOT], check=True, stdout=subprocess.DEVNULL
        )
        source = str(next(folder.glob("*.whl")))
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    pip = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / "venv/bin/python",
        "install",
        "--quiet",
        "--no-compile",
    ]
    subprocess.run([*pip, "-c", ROOT / "requirements.txt", source], check=True)
    return folder / "venv/bin/barpoint"


def run_an_event(url: str) -> None:
    director = Api(url).sign_up("director", PASSWORD)
    made = director.post("events/", name="Packaged", format="single-elimination", match_points="1")
    event = f"events/{made['id']}/"
    for level in ("easy", "normal", "hard"):
        director.post(f"{event}entrants/", bot=level)
    director.post(f"{event}start/")
    wait_until(lambda: director.get(event)["status"] == "finished", "the event")
    pages = ["", event, "matches/1/", "matches/1/replay/", "rules/", "ladder/", "api/v1/", "admin/login/"]
    pages += ["help/directing/during/"]
    html = "".join(direct.open(f"{url}/{page}").read().decode() for page in pages)
    files = set(re.findall(r'"(/static/[^"]+)"', html))
    assert 'id="champion"' in html and "/static/games/table/table.js" in files
    assert all(direct.open(url + file).read() for file in files)
    print(f"The package ran an event, and served {len(pages)} pages and {len(files)} static files.")


with tempfile.TemporaryDirectory() as name:
    folder, port = Path(name), free_port()
    program = install(folder, sys.argv[1] if sys.argv[1:] else None)
    command = [str(program), "serve", "--port", str(port)]
    with Web(command, folder / "web.log", site_environment(folder, PYTHONPATH=""), port) as server:
        run_an_event(server.url)
