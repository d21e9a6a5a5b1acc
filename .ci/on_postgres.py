"""Run a command with DATABASE_URL naming a throwaway PostgreSQL."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tools.sites.servers import Postgres

with tempfile.TemporaryDirectory() as folder, Postgres(Path(folder), "--fsync=off") as postgres:
    status = subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": postgres.url})
sys.exit(status)
