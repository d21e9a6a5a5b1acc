import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tourney.events import adjudication, running
from tourney.events.entries import services as entries
from tourney.money.payouts import payout_sheet
from tourney.money.pots import among, share
from tourney.money.services import set_pots, tick

ENTRY = {"fee": "10.01", "club_share": 10, "split": {"Main": "50/25", "Consolation": "25"}}
SIDE = {"name": "Side", "side": True, "fee": "5", "split": "100"}


@given(
    taken=st.integers(0, 10**9),
    percent=st.integers(0, 100),
    cuts=st.lists(st.integers(0, 100), min_size=4, max_size=4),
    merits=st.lists(st.integers(1, 4), max_size=9),
    is_over=st.booleans(),
)
def test_every_coin_is_accounted_for_and_equals_get_the_same(taken, percent, cuts, merits, is_over):
    edges = [0, *sorted(cuts), 100]
    parts = [edges[n + 1] - edges[n] for n in range(5)]
    places = among(dict(enumerate(merits)), range(9))
    shares = share(taken, percent, {1: parts[:3], 2: parts[3:]}, {1: places, 2: places if is_over else None})
    assert (
        sum(prize.amount for prize in shares.prizes) + shares.kept + shares.undecided + shares.left_over
        == taken
    )
    assert shares.left_over >= 0
    assert len(merits) < 3 or shares.left_over <= 2 * len(merits) + 1
    assert len({(p.stage, p.place, p.amount) for p in shares.prizes}) == len(
        {(p.stage, p.place) for p in shares.prizes}
    )


class Books:
    def __init__(self, cast, client):
        self.night = cast.open(preset="consolation")
        self.client, self.address = client, f"/api/v1/events/{self.night.id}/"
        self.entry, self.side = self.put(ENTRY, SIDE).json()["pots"]
        self.night.do(running.start, roster="A\nB\n=C\nD")
        self.tick(self.entry, "A", "B", "=C", "D")

    def put(self, *pots):
        return self.client.put(self.address + "pots/", {"pots": pots})

    def tick(self, pot, *names):
        for name in names:
            answer = self.client.post(f"/api/v1/pots/{pot['id']}/paid/", {"entrant": self.night[name].pk})
            assert answer.status_code == 200

    def pot(self, number):
        pot = self.client.get(self.address + "payouts/").json()["pots"][number]
        sums = [pot[name] for name in ("taken", "kept", "undecided", "left_over")]
        return {line["name"]: line["amount"] for line in pot["payouts"]}, *sums


@pytest.fixture
def books(cast, api):
    return Books(cast, api(cast.director))


def test_a_split_spans_stages_and_follows_a_correction(books, cast, client):
    books.night.results("A>D", "B>=C", "A>B")
    assert books.pot(0) == ({"A": "18.02", "B": "9.01"}, "40.04", "4.00", "9.01", "0.00")
    books.night.results("=C>D")
    books.night.correct("B>A")
    assert books.pot(0) == ({"B": "18.02", "A": "9.01", "=C": "9.01"}, "40.04", "4.00", "0.00", "0.00")
    client.force_login(cast.director)
    rows = list(csv.reader(client.get(f"/events/{books.night.id}/money/payouts.csv").text.splitlines()))
    assert ["Entry fee", "Prize", "Consolation", "1", "'=C", "9.01", "USD"] in rows


def test_a_side_pool_pays_the_best_of_its_own_members(books):
    books.tick(books.side, "=C", "D")
    books.night.results("A>D", "B>=C", "A>B", "=C>D")
    assert books.pot(1)[0] == {"=C": "5.00", "D": "5.00"}
    books.tick(books.side, "B")
    assert books.pot(1)[0] == {"B": "15.00"}


def test_a_cancelled_event_gives_everything_back(books):
    books.night.rule(adjudication.cancel_event)
    assert books.pot(0) == (dict.fromkeys(("A", "B", "=C", "D"), "10.01"), "40.04", "0.00", "0.00", "0.00")


def test_bad_terms_are_refused_and_ticks_are_never_lost(books):
    for pots, reason in [
        ([ENTRY | {"fee": "1.005"}], "2 decimal places"),
        ([ENTRY | {"fee": "-1"}], "above 0"),
        ([ENTRY | {"split": "50/40"}], "adds up to 90"),
        ([ENTRY | {"split": {"Plate": "100"}}], "stage called Plate"),
        ([ENTRY, ENTRY | {"name": "Again"}], "one entry fee"),
        ([SIDE], "Untick them"),
    ]:
        assert reason in books.put(*pots).text
    assert books.put(books.entry | {"name": "Door", "fee": "2"}).status_code == 200
    assert books.pot(0)[1] == "8.00"


@pytest.mark.parametrize("currency", ["JPY", "HUF"])
def test_a_currency_without_cents_pays_whole_units(cast, api, currency):
    cast.club.currency = currency
    cast.club.save()
    night, client = cast.play("A", "B"), api(cast.director)
    address = f"/api/v1/events/{night.id}/"
    pot = client.put(address + "pots/", {"pots": [{"fee": 1001, "split": "50/50"}]}).json()["pots"][0]
    client.post(f"/api/v1/pots/{pot['id']}/paid/", {"entrant": night["A"].pk})
    sheet = client.get(address + "payouts/").json()
    assert ([one["amount"] for one in sheet["people"]], sheet["pots"][0]["left_over"]) == (
        ["500", "500"],
        "1",
    )


def test_the_pages_set_fees_and_keep_a_colleagues_ticks(cast, client):
    night = cast.play("A", "B")
    client.force_login(cast.director)
    page = f"/events/{night.id}/money/"
    assert "adds up to 70" in client.post(page + "fees/", {"pot0-fee": "5", "pot0-split0": "70"}).text
    client.post(page + "fees/", {"pot0-fee": "5", "pot0-split0": "70/30"})
    pot = night.event.pots.get()
    for name in "AB":
        client.post(page, {f"pot{pot.pk}": night[name].pk})
    assert pot.payments.count() == 2
    client.post(page, {f"was{pot.pk}": night["B"].pk})
    assert "Yet to pay: B." in client.get(page + "payouts/").text


def test_whoever_withdrew_before_the_start_has_their_fee_back(cast):
    night = cast.open(players="ABC")
    night.do(set_pots, pots=[{"fee": "10", "split": "60/30/10"}])
    tick(pot=night.event.pots.get(), by=cast.director, paid=[night[name].pk for name in "ABC"])
    entries.withdraw(entrant=night["C"], by=cast.user("C"))
    night.do(running.start)
    night.results("A>B")
    (pot,) = payout_sheet(night.event)["pots"]
    lines = [(line["name"], line["place"], line["amount"]) for line in pot["payouts"]]
    assert (lines, pot["left_over"]) == ([("A", 1, 12), ("B", 2, 6), ("C", None, 10)], 2)
