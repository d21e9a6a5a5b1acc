"""The buttons beside an entrant's name at the desk are about the name that they stood beside."""

from datetime import timedelta

import pytest

from tests.tourney.desk.test_stale_pages import Tab
from tourney.events.entries import services as entries


@pytest.mark.parametrize(
    ("button", "was_in", "afterwards"),
    [("Remove", False, []), ("Check in", False, [True]), ("✓ Checked in", True, [False])],
)
def test_a_button_does_nothing_to_an_entry_that_has_become_another_players(
    club, client, button, was_in, afterwards
):
    night = club.open("swiss", 1, starts_at=club.clock.now + timedelta(minutes=5), check_in_minutes=10)
    tab, entrant = Tab(client, club.director), night["Player 0"]
    checked_in = night.event.entrants.values_list("checked_in", flat=True)
    night.do(entries.check_in, entrant=entrant, present=was_in)
    old = tab.desk(night).form(button)
    night.do(entries.edit_entrant, entrant=entrant, name="Bo")
    desk = tab.press(old)
    assert "This entry has become Bo&#x27;s since the page showed it" in tab.text
    assert list(checked_in.all()) == [was_in]
    tab.press(next(form for form in desk.forms if form.action == old.action))
    assert list(checked_in.all()) == afterwards
