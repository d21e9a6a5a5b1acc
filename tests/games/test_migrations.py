"""Matches as earlier releases stored them, in states that their sample sites do not hold."""

import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest

from games.engine.dice import commitment
from games.policy import CALLED, FRIENDLY, RANKED, Policy
from tests.stored import unpack
from tests.support.server import Server


@pytest.mark.server
@pytest.mark.slow
def test_policies_pauses_and_endings_are_filled_in(tmp_path):
    with closing(sqlite3.connect(unpack(1, tmp_path / "data"))) as old, old:
        own = "SELECT id FROM games_match WHERE owner = '' AND status = 'playing'"
        ranked, called, stopped = (pk for (pk,) in old.execute(f"{own} LIMIT 3").fetchall())
        old.execute("UPDATE games_match SET ranked = (id = ?)", [ranked])
        pause = (
            "UPDATE games_match SET owner = 'x', status = 'paused', pause = ?, resumes_at = ? WHERE id = ?"
        )
        old.executemany(pause, [("call", "2030-01-01 19:00:00", called), ("director", None, stopped)])
        old.execute("UPDATE games_match SET ending = ? WHERE status = 'finished'", ['"Zoë" {left}.'])
        before = old.execute("SELECT id, owner, ending FROM games_match").fetchall()
    site = Server(tmp_path)
    site.manage("migrate", "games")
    rows = site.sql("SELECT id, stored_policy, pauses, stored_ending FROM games_match")
    after = {pk: [json.loads(column or "null") for column in columns] for pk, *columns in rows}
    pauses = {called: {"call": datetime(2030, 1, 1, 19, tzinfo=UTC).timestamp()}, stopped: {"director": None}}
    for pk, owner, ending in before:
        assert Policy.from_json(after[pk][0]) == (CALLED if owner else RANKED if pk == ranked else FRIENDLY)
        assert after[pk][1] == pauses.get(pk, {})
        assert after[pk][2] == ({"kind": "verbatim", "parameters": {"text": ending}} if ending else None)


@pytest.mark.server
@pytest.mark.slow
def test_seeds_are_sealed_and_rematches_of_a_link_table_become_private(tmp_path):
    with closing(sqlite3.connect(unpack(2, tmp_path / "data"))) as old, old:
        before = old.execute(
            "SELECT id, seed, status FROM games_match WHERE seed != '' ORDER BY id"
        ).fetchall()
        first, second, third = (pk for pk, *_ in before[:3])
        old.execute("UPDATE games_match SET invite = '', rematch_id = NULL")
        chain = "UPDATE games_match SET invite = ?, rematch_id = ? WHERE id = ?"
        old.executemany(chain, [("kept", second, first), ("", third, second)])
    site = Server(tmp_path)
    site.manage("migrate", "games")
    assert {status == "finished" for *_, status in before} == {True, False}
    for pk, seed, status in before:
        [row] = site.sql("SELECT commitment, seed_exposed, * FROM games_match WHERE id = ?", pk)
        assert row[:2] == (commitment(seed), status != "finished")
        assert site.seed_of(pk) == seed and seed not in str(row)
    assert site.sql("SELECT id FROM games_match WHERE invite = 'kept' ORDER BY id") == [
        (first,),
        (second,),
        (third,),
    ]
