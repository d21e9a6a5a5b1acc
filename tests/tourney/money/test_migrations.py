import sqlite3
from contextlib import closing

import pytest

from tests.stored import unpack
from tests.support.server import Server


@pytest.mark.server
@pytest.mark.slow
def test_a_stored_fee_keeps_the_unit_that_it_was_stored_in(tmp_path):
    """Babel has no decimals for forints or Iraqi dinars, and they were stored with two and three."""
    stored_with = {"EUR": 2, "JPY": 0, "HUF": 2, "IQD": 3}
    with closing(sqlite3.connect(unpack(2, tmp_path / "data"))) as old, old:
        old.executemany(
            "INSERT INTO money_pot (event_id, name, side, currency, fee, club_share, split) "
            "SELECT min(id), 'Old', 1, ?, 1000, 0, '[]' FROM tourney_event",
            zip(stored_with),
        )
    site = Server(tmp_path)
    site.manage("migrate", "money")
    assert dict(site.sql("SELECT currency, decimals FROM money_pot WHERE name = 'Old'")) == stored_with
