import pytest

from barpoint.runtime import live
from tests.tourney.club import Club
from tourney.events import adjudication
from tourney.events.entries import services as entries


@pytest.mark.parametrize(
    ("service", "reason"), [(adjudication.replace, {"reason": "Ill."}), (entries.edit_entrant, {})]
)
def test_an_open_page_follows_its_opponents_name(db, clock, monkeypatch, service, reason):
    night = Club(clock).start("single-elimination", "ABCD", venue="in-person")
    changed = []
    monkeypatch.setattr(live, "changed", lambda *fragment: changed.append(fragment))
    night.do(service, entrant=night["D"], name="Zelda", **reason)
    assert ("entry", night["A"].pk) in changed
    assert "Zelda" in live.rendering("entry", night["A"].pk, fresh=True)
