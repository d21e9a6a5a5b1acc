"""Set up Barpoint's environment, then serve or test: `python scripts/launch.py run|test|setup [arguments]`.

`run` serves, unless its first argument names another of Barpoint's commands: `run backup night.sqlite3`.

It starts under whatever Python 3 is at hand, so it uses only the standard library, and no syntax past 3.6's.
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
"""Those that the pinned Django declares. CI checks that every pin has a wheel for each."""

ROOT = Path(__file__).resolve().parents[1]
WINDOWS = os.name == "nt"
# In the files' own order, so that the browser's tests come together and share it.
IN_PARALLEL = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
COMMANDS = {
    "run": [str(ROOT / "manage.py")],
    "test": ["-m", "pytest", *IN_PARALLEL, "-m", "not slow"],
    "setup": None,
}


def version_of(python):
    """Such as "3.12", or "" if the command is no Python that runs."""
    question = [*python, "-c", "import sys; print('%d.%d' % sys.version_info[:2])"]
    try:
        return subprocess.check_output(question, stderr=subprocess.DEVNULL).decode().strip()
    except (OSError, subprocess.CalledProcessError):
        return ""


def find_python():
    """The one that PYTHON names, or this one, or else the newest that suits."""
    if os.environ.get("PYTHON"):
        candidates = [[os.environ["PYTHON"]]]
    else:
        others = [["py", f"-{version}"] if WINDOWS else [f"python{version}"] for version in reversed(PYTHONS)]
        candidates = [[sys.executable], *others]
    for python in candidates:
        if version_of(python) in PYTHONS:
            return python
    sys.exit(
        f"Barpoint needs a Python from {PYTHONS[0]} to {PYTHONS[-1]}. Install one, or name it in PYTHON."
    )


def set_up(folder):
    """Make the environment and install the pinned packages, unless that is done. Returns its Python."""
    python = folder / ("Scripts/python.exe" if WINDOWS else "bin/python")
    pins, installed = ROOT / "requirements.txt", folder / "installed.txt"
    if not python.exists():
        is_new = not folder.exists()
        # An environment whose Python has gone, as after an upgrade, is made again.
        clear = ["--clear"] if (folder / "pyvenv.cfg").exists() else []
        if subprocess.call([*find_python(), "-m", "venv", *clear, str(folder)]):
            if is_new or clear:
                shutil.rmtree(folder, ignore_errors=True)
            sys.exit(f"{folder} could not be made. On Debian and Ubuntu, install python3-venv.")
    if not installed.exists() or installed.read_bytes() != pins.read_bytes():
        print(f"Installing Barpoint's packages into {folder.name}. This takes a minute, once.", flush=True)
        pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        if subprocess.call([*pip, "-r", str(pins)]):
            sys.exit("The packages could not be installed. The first start needs the internet.")
        shutil.copyfile(pins, installed)
    return python


def become(command):
    if not WINDOWS:
        os.execv(command[0], command)
    # There, exec would hand the console back at once. Ctrl-C reaches the child, which ends in its own time.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def keep_to_the_servers_data():
    """The server starts in ROOT. Other commands stay where they were typed, for the files that they name."""
    named = os.environ.get("BARPOINT_DATA_DIR")
    if named or (ROOT / "barpoint-data").is_dir():
        os.environ["BARPOINT_DATA_DIR"] = str(ROOT / Path(named or "barpoint-data").expanduser())


def main(name="", *arguments):
    if name not in COMMANDS:
        sys.exit(f"Say what to do: {', '.join(COMMANDS)}.")
    folder = Path(os.environ.get("BARPOINT_VENV") or ROOT / ".venv").absolute()
    os.environ.setdefault("PYTHONUTF8", "1")  # Windows would otherwise read and log in its code page.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each process would compile all that it imports.
    python = set_up(folder)
    if name == "run" and (not arguments or arguments[0].startswith("-")):
        arguments = ("serve", *arguments)
    if name == "run" and arguments[0] != "serve":
        keep_to_the_servers_data()
    else:
        os.chdir(ROOT)
    if COMMANDS[name]:
        become([str(python), *COMMANDS[name], *arguments])


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
