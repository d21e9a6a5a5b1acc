"""Make the README's pictures on a throwaway site: `.venv/bin/python -m scripts.screenshots`."""

import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from tests.support import PASSWORD, ROOT, chromium
from tests.support.board import answer, log_in, move, open_rigged_table, spot
from tests.support.fields import played_event
from tests.support.server import Server
from tools.sites.api import Api

PICTURES = ROOT / "docs/pictures"


def board(page: Page, server: Server) -> None:
    rival = Api(server.url).sign_up("Black", PASSWORD)
    open_rigged_table(page, server, [(3, 1), (2, 1), (4, 2)], rival=rival, length=5)
    move(page, 8, 5)
    move(page, 6, 5)
    page.get_by_role("button", name="Done").click()
    page.wait_for_selector("#status:has-text('roll or double')")
    rival.post(f"{rival.match}actions/", type="roll", version=rival.get(rival.match)["version"])
    answer(rival, [13, 11], [6, 5])
    page.get_by_role("button", name="Roll").click()
    page.wait_for_selector(".spot[data-role=source]")
    spot(page, 24).click()
    page.screenshot(path=PICTURES / "board.png", animations="disabled")


def bracket(page: Page) -> None:
    event = played_event(page.api, 12, 7, name="Club night", format="single-elimination")
    page.context.clear_cookies()
    page.goto(event)
    page.locator("#outlook-chances").wait_for(timeout=90_000)
    bottom = page.locator("#bracket").evaluate("(tree) => tree.getBoundingClientRect().bottom")
    page.set_viewport_size({"width": 1280, "height": round(bottom) + 12})
    page.screenshot(path=PICTURES / "bracket.png", animations="disabled")


with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=chromium())
    page = browser.new_page(base_url=server.url, viewport={"width": 1280, "height": 800})
    page.api = Api(server.url).sign_up("White", PASSWORD)
    log_in(page, "White")
    board(page, server)
    bracket(page)
