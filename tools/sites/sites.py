"""What the drill and the load test need of either mode."""

import json
from typing import Any

from .cluster import Cluster
from .processes import Embedded

Site = Cluster | Embedded


def inside(site: Site, call: str) -> Any:
    """Run a function of `seeding` in the site's own environment, and read what it prints."""
    return json.loads(site.manage("shell", "-v0", "-c", f"from {__package__}.seeding import *; {call}"))
