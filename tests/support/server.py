"""The product as its users run it, with cheap password hashes and no pauses."""

from barpoint.site.rig.processes import Embedded
from tests.support import ROOT


class Server(Embedded):
    def __init__(self, folder, *arguments, **environment):
        defaults = {
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "PYTHONPATH": str(ROOT),
            "BARPOINT_TEST_SERVER": "1",
            "BARPOINT_SHOW_SECONDS": "0.05",
        }
        super().__init__(folder, *arguments, **(defaults | environment))
