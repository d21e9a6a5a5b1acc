"""Each kind of page of the seeded site, at three sizes. The crawl finds them, new ones included."""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from tests.browser.npm_tools import npm_package
from tests.support.crawl import Crawl, is_admins, route_of
from tests.support.seeded_site import ROLES, seed
from tests.support.server import Server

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


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its own, so that it holds the seeded site alone."""
    with Server(tmp_path_factory.mktemp("layout"), BARPOINT_SHOW_SECONDS="0") as server:
        yield server


@pytest.fixture(scope="module")
def axe():
    return (npm_package("axe-core") / "axe.min.js").read_text()


def faults_of(page, axe):
    """Yields the size, and a fault. axe-core looks at the last size, and at the dark theme's contrast too."""
    page.evaluate(UNFOLD)
    for size, (width, height) in SIZES.items():
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate(NEXT_FRAMES)
        yield from ((size, fault) for fault in page.evaluate(LAYOUT_FAULTS))
    page.evaluate(axe)
    yield from ((size, fault) for fault in page.evaluate(AXE, {}))
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    yield from (("dark", fault) for fault in page.evaluate(AXE, {"runOnly": ["color-contrast"]}))


class NewPages(Crawl):
    """Opens nothing. It leaves a page out only if its route, and each kind of element in it, came before."""

    def __init__(self, server, context):
        super().__init__(server, context)
        self.parts, self.found = set(), []

    def _is_due(self, address):
        return not is_admins(address) and route_of(address) not in NOT_OURS and super()._is_due(address)

    def _read(self, response, where, *, may_open):
        if not response.ok or not response.headers.get("content-type", "").startswith("text/html"):
            return []
        html = response.text()
        parts = {route_of(response.url), *PART.findall(html)}
        if not parts <= self.parts:
            self.parts |= parts
            self.found.append(response.url)
        return [self._parse(self.reader, html, response.url, where)]


@pytest.mark.slow
def test_no_page_scrolls_sideways_overlaps_cuts_a_label_or_fails_axe(browser, server, axe):
    site, found = seed(server), defaultdict(list)
    with browser.new_context(base_url=server.url, reduced_motion="reduce", has_touch=True) as context:
        pages = NewPages(server, context)
        for role in ROLES:
            pages.as_role(role, site.starts[role], submit=False)
            while pages.found:
                pages.tab.open(address := pages.found.pop())
                for size, fault in faults_of(pages.tab.page, axe):
                    found[fault].append(f"{address.removeprefix(server.url)} as {role}, {size}")
            pages.tab.close()
    assert {"games:table", "tourney:desk"} <= pages.parts
    assert not found, "\n".join(
        f"{fault}: {where[0]} ({len(where)} in all)" for fault, where in found.items()
    )


@pytest.mark.parametrize(
    ("html", "fault"),
    [
        ("<p style='width: 500px'>Wide</p>", "sideways scroll"),
        ("<p>One</p><p style='margin-top: -2.2em'>Two</p>", "overlaps"),
        ("<button style='width: 3em; height: 3em; overflow: hidden'>Featherstonehaugh</button>", "cut text"),
        ("<p style='width: 3em; overflow-wrap: anywhere'>Championship</p>", "word is broken"),
        ("<nav style='width: 3em; overflow: hidden'>Projector</nav>", "clipped"),
        ("<input>", "axe label"),
    ],
)
def test_the_check_finds_each_kind_of_fault(browser, axe, html, fault):
    with browser.new_page() as page:
        page.set_content(f"<!doctype html><html lang=en><title>Test</title><main><h1>Test</h1>{html}</main>")
        faults = [found for _, found in faults_of(page, axe)]
    assert faults and all(fault in found for found in faults)
