"""Every link and every form of a seeded site, as each kind of user, and the layout of each kind of page."""

import pytest

from tests.browser.layout import CrawlWithLayouts
from tests.support.crawl import Crawl, Snapshot, named_routes
from tests.support.seeded_site import ROLES, seed
from tests.support.server import Server

pytestmark = pytest.mark.slow

#: Given out by the server's console, by mail or to a monitor, and never by a page.
NOT_LINKED = {"claim-admin", "password_reset_confirm", "health", "notices:manifest"}
#: Given by a QR code, or shown only under settings that the seeded site lacks. tests/site covers them.
NOT_LINKED |= {"site:phone-login", "site:sign-up-link", "site:new-sign-up-link", "site:test-mail"}
#: Routes, and elements that only a scene or a form's answer has.
MUST_BE_MEASURED = {
    *("games:table", "tourney:desk", "site:site", "backups:list", "backups:restore", "delete-account"),
    "manual:page",
    *(("div", "call waiting"), ("div", "scroll people")),
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its own, since the crawl keeps putting the database back."""
    with Server(tmp_path_factory.mktemp("crawl"), BARPOINT_SHOW_SECONDS="0") as server:
        yield server


@pytest.fixture(scope="module")
def site(server):
    return seed(server)


@pytest.fixture
def context(browser):
    """Chromium takes a page that it was handed, and did not fetch, for one from the internet."""
    with browser.new_context(
        reduced_motion="reduce", has_touch=True, permissions=["local-network-access"]
    ) as context:
        yield context


def test_every_page_is_reached_and_nothing_on_offer_is_broken_or_badly_laid_out(context, server, site):
    crawl = CrawlWithLayouts(server, context)
    for role in ROLES:
        crawl.as_role(role, site.starts[role])
    print(dict(crawl.counts))
    unreached = set(named_routes()) - crawl.routes - NOT_LINKED
    faults = [
        *crawl.faults,
        *(f"No link or form leads to {name}." for name in sorted(unreached)),
        *(f"{fault}: {where[0]} ({len(where)} in all)" for fault, where in crawl.layout_faults.items()),
        *(f"{part} was never measured." for part in MUST_BE_MEASURED - crawl.parts),
    ]
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def test_the_crawl_notices_each_kind_of_fault(context, server, site):
    snapshot, event = Snapshot(server), site.event("Table None", format="swiss", start=False)
    context.add_init_script("if (location.pathname === '/login/') console.error('Broken.')")
    crawl = Crawl(server, context, depth=1)
    crawl.as_role("visitor", ["/login/?next=None", "/events/999999/", f"/{event}log/"])
    snapshot.restore()
    for fault in ("404 at /login/None", "404 at /events/999999/", "Table None", "console: Broken."):
        assert fault in "\n".join(crawl.faults)
