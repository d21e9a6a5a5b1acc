"""Sites as released versions stored them. `make.py` writes one; a committed one is never changed."""

import gzip
import json
from pathlib import Path

FOLDER = Path(__file__).parent
VERSIONS = sorted(int(path.name.split(".")[0]) for path in FOLDER.glob("*.sqlite3.gz"))


def unpack(version, data_folder):
    data_folder.mkdir(parents=True)
    database = data_folder / "barpoint.sqlite3"
    database.write_bytes(gzip.decompress((FOLDER / f"{version}.sqlite3.gz").read_bytes()))
    return database


def notes(version):
    """The site's tokens by username, and what its API answered, by address."""
    return json.loads(gzip.decompress((FOLDER / f"{version}.json.gz").read_bytes()))
