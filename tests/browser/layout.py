"""The layout check: each kind of page that the crawl meets, at three sizes."""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from tests.browser.npm_tools import npm_package
from tests.support.crawl import Crawl, is_admins, route_of

SIZES = {"desktop": (1280, 800), "sideways": (844, 390), "phone": (360, 640)}
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()
#: Pages that the frameworks draw.
NOT_OURS = {"api-docs"}

#: Each kind of element in a page, by its tag and classes.
PART = re.compile(r'<([a-z]\w*)(?:[^>]*? class="([^"]*)")?')
UNFOLD = "document.querySelectorAll('details').forEach((details) => (details.open = true))"
#: Boards are fitted to their room by script, a frame after it changes.
NEXT_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
AXE = """async (options) => (await axe.run({ resultTypes: ["violations"], ...options })).violations
  .map(({ id, nodes }) => `axe ${id} at ${nodes[0].target}`)"""


@cache
def axe():
    return (npm_package("axe-core") / "axe.min.js").read_text()


def faults_of(page):
    """Yields the size, and a fault. axe-core looks at the last size, and at the dark theme's contrast too."""
    page.evaluate(UNFOLD)
    for size, (width, height) in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(NEXT_FRAMES)
        yield from ((size, fault) for fault in page.evaluate(LAYOUT_FAULTS))
    page.evaluate(axe())
    yield from ((size, fault) for fault in page.evaluate(AXE, {}))
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    yield from (("dark", fault) for fault in page.evaluate(AXE, {"runOnly": ["color-contrast"]}))


class CrawlWithLayouts(Crawl):
    """It leaves a page unmeasured only if its route, and each kind of element in it, came before."""

    def __init__(self, server, context):
        super().__init__(server, context)
        #: The routes and kinds of element that were measured, and where each fault was found.
        self.parts, self.layout_faults = set(), defaultdict(list)

    def _parts_of(self, address, html):
        is_ours = not is_admins(address) and route_of(address) not in NOT_OURS
        return {route_of(address), *PART.findall(html)} if is_ours else set()

    def _is_new(self, address, html):
        return not self._parts_of(address, html) <= self.parts

    def _look_at(self, address, html):
        if self._is_new(address, html):
            self.parts |= self._parts_of(address, html)
            self.counts["measured"] += 1
            for size, fault in faults_of(self.tab.page):
                self.layout_faults[fault].append(
                    f"{address.removeprefix(self.server.url)} as {self.role}, {size}"
                )
