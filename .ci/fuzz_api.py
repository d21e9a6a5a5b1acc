"""Run schemathesis against our own schema, as the director of a throwaway site. A 5xx fails it."""

import subprocess
import sys
import tempfile
from pathlib import Path

from tests.stored import VERSIONS, notes, unpack
from tests.support.server import Server

# Random ids would find nothing but 404s.
CONFIG = """
[dictionaries.ids]
values = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
[parameters]
"path.id" = { dictionary = "ids", probability = 0.9 }
"path.match_id" = { dictionary = "ids", probability = 0.9 }
"""

with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    unpack(VERSIONS[-1], folder / "data")
    (folder / "schemathesis.toml").write_text(CONFIG)
    with Server(folder) as server:
        command = [Path(sys.executable).parent / "schemathesis", "run", f"{server.url}/api/v1/schema/"]
        command += ["--header", f"Authorization: Token {notes(VERSIONS[-1])['tokens']['director']}"]
        command += ["--checks", "not_a_server_error", "--seed", "1", "--warnings", "off"]
        command += sys.argv[1:] or ["--phases", "fuzzing", "--max-examples", "8"]
        if status := subprocess.call(command, cwd=folder):
            print(server.output[-8000:])
sys.exit(status)
