"""Make the manual's pictures on a throwaway site: `.venv/bin/python -m scripts.screenshots`."""

import tempfile
from pathlib import Path

from playwright.sync_api import Locator, Page, sync_playwright

from tests.support import PASSWORD, ROOT, chromium
from tests.support.board import answer, log_in, move, open_rigged_table, spot
from tests.support.fields import played_event
from tests.support.server import Server
from tools.sites.api import Api

PICTURES = ROOT / "docs/pictures"
LAPTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 844}
NAMES = (
    *("Ann Roy", "Bo Park", "Cy Okafor", "Dee Lind", "Eve Moreau", "Farid Aziz"),
    *("Gus Nowak", "Hana Sato", "Ivo Petrov", "Jo Walsh", "Kit Singh", "Lena Roth"),
)


def save(name: str, shown: Page | Locator) -> None:
    shown.screenshot(path=PICTURES / f"{name}.png", animations="disabled")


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
    save("board", page)


def bracket(page: Page) -> None:
    event = played_event(page.api, 12, 7, name="Club night", format="single-elimination")
    page.context.clear_cookies()
    page.goto(event)
    page.locator("#outlook-chances").wait_for(timeout=90_000)
    bottom = page.locator("#bracket").evaluate("(tree) => tree.getBoundingClientRect().bottom")
    page.set_viewport_size(LAPTOP | {"height": round(bottom) + 12})
    save("bracket", page)


def club_night(page: Page) -> None:
    """The night of the example in docs/directing/money.md."""
    api = page.api
    club = api.post("clubs/", name="Tuesday Club", time_zone="Europe/London", currency="GBP")
    settings = {"venue": "in-person", "preset": "consolation", "match_points": "5", "seeding": "as-entered"}
    event = f"events/{api.post('events/', name='Tuesday night', club=club['id'], **settings)['id']}/"
    players = [api.post(f"{event}entrants/", name=name)["id"] for name in NAMES]
    api.post(f"{event}start/")
    page.set_viewport_size(PHONE)

    page.goto(f"/{event}desk/")
    table = page.locator(".desk-table").first
    table.locator(".pick").first.click()
    save("desk", table)
    page.goto(api.get(f"entrants/{players[7]}/")["private_url"])
    save("private-page", page.get_by_label("Your entry"))

    def play(pairing: dict) -> None:
        """The better seed wins, except that Cy loses at once."""
        seeds = sorted(pairing["entrants"], key=players.index)
        is_upset = seeds[0] == players[2] and pairing["stage"] == first["stage"]
        api.post(f"pairings/{pairing['id']}/result/", winner=seeds[is_upset])

    def ready() -> list[dict]:
        return [pairing for pairing in api.get(f"{event}pairings/") if pairing["status"] == "ready"]

    play(first := ready()[0])
    page.goto(f"/pairings/{first['id']}/desk/correct/")
    page.get_by_label(NAMES[max(map(players.index, first["entrants"]))]).first.check()
    page.get_by_label("Reason").fill("Entered by mistake")
    page.get_by_role("button", name="See what it will do").click()
    save("correction", page.locator("form.alerted"))

    while pairings := ready():
        play(pairings[0])
    entry = {"fee": "10", "club_share": 10, "split": {"Main": "50/25", "Consolation": "25"}}
    api.put(f"{event}pots/", pots=[entry, {"name": "Side pool", "side": True, "fee": "5", "split": "100"}])
    for pot in api.get(f"{event}pots/")["pots"]:
        for player in players[1:5] if pot["side"] else players:
            api.post(f"pots/{pot['id']}/paid/", entrant=player, paid=True)
    page.goto(f"/{event}money/payouts/")
    save("payouts", page.locator("main .card").first)


with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=chromium())
    page = browser.new_page(base_url=server.url, viewport=LAPTOP)
    page.api = Api(server.url).sign_up("White", PASSWORD)
    log_in(page, "White")
    club_night(page)
    page.set_viewport_size(LAPTOP)
    board(page, server)
    bracket(page)
