"""The database yields no dice without the key, and the proof says what it can and cannot check."""

import json
import subprocess
import sys

import pytest
from django.core import serializers

from barpoint.core.statements import verbatim
from barpoint.site.audit import faults
from games import seeds
from games.engine import dice
from games.models import Action, Match
from games.services import records, rulings
from games.wording import say
from tests.support import ROOT


@pytest.fixture
def move_machine(monkeypatch):
    return lambda: monkeypatch.setattr(seeds, "_cipher", lambda: seeds.cipher_for("another machine's key"))


@pytest.fixture
def verify(tmp_path):
    def run(record):
        file = tmp_path / "record.json"
        if record is not None:
            file.write_bytes(record if isinstance(record, bytes) else json.dumps(record).encode())
        command = [sys.executable, "-I", ROOT / "games/static/games/verify_dice.py", file]
        return subprocess.run(command, capture_output=True, text=True)

    return run


def of_kind(log, kind):
    return [action for action in log if action["kind"] == kind]


def test_neither_the_seed_nor_its_key_is_in_the_database(casual, settings):
    match = casual().match
    stored = serializers.serialize("json", [match, *Action.objects.all()])
    assert dice.commitment(match.seed) == match.commitment
    assert match.seed not in stored and (settings.DATA_DIR / seeds.KEY_FILE).read_text() not in stored


def test_machines_with_no_folder_in_common_are_given_one_key(monkeypatch):
    monkeypatch.setenv("BARPOINT_DICE_KEY", "the cluster's key")
    sealed = seeds._cipher.__wrapped__().encrypt(b"seed")
    assert seeds.cipher_for("the cluster's key").decrypt(sealed) == b"seed"


@pytest.mark.parametrize("is_restored", [True, False], ids=["restored", "database copied by hand"])
def test_on_another_machine_a_match_plays_on_and_its_earlier_rolls_are_uncheckable(
    casual, move_machine, verify, is_restored
):
    table = casual(variant="hypergammon")
    table.move()
    earlier, old = of_kind(table.log, "roll"), table.match
    old_seed = old.seed
    move_machine()
    assert (table.match.seed, table.state["commitment"], list(faults())) == (None, old.commitment, [])
    if is_restored:
        rulings.renew_seed(match_id=table.id, text=say("restored"))
    record = records.record(table.play_out().match)
    assert table.match.commitment != old.commitment and old_seed not in json.dumps(record)
    assert list(faults()) == []
    answer = verify(record)
    assert answer.returncode == 1
    assert answer.stderr.splitlines() == [
        f"The rolls of actions {earlier[0]['number']} to {earlier[-1]['number']} cannot be checked: "
        "the site moved to another machine without their seed.",
        f"The other {table.match.rolls} rolls match.",
    ]


def test_a_finished_match_needs_no_key(casual, move_machine, verify):
    table = casual(variant="hypergammon").play_out()
    move_machine()
    assert verify(records.record(table.match)).stdout == f"All {table.match.rolls} rolls match.\n"
    assert list(faults()) == []


def test_a_match_can_be_left_without_its_key(casual, move_machine):
    table = casual()
    move_machine()
    table.send(0, "leave")
    assert [action["kind"] for action in table.log[-2:]] == ["end", "seed-lost"]


def test_a_seed_that_was_once_plain_throws_no_more_dice(casual):
    table = casual(length=3)
    table.move()
    exposed, seat = table.match.seed, table.game.actor
    Match.objects.update(seed_exposed=True)
    version = table.match.version
    assert table.send(seat, "roll", id="once") == table.send(seat, "roll", id="once", version=version)
    reveal, ruling, commit, roll = table.log[version : version + 4]
    assert (reveal["seed"], roll["roll"]) == (exposed, 0)
    assert ruling["text"] == "The site was upgraded, so the dice have a new seed."
    assert commit["commitment"] == table.match.commitment and table.match.seed != exposed
    assert not table.match.seed_exposed


class TestTheScript:
    def test_plays_that_rulings_took_back_or_reopened_pass(self, called, verify):
        table = called(variant="hypergammon").ready()
        for _ in range(3):
            table.move()
        rulings.resume_from(
            match_id=table.id, action_number=of_kind(table.log, "play")[1]["number"], text=verbatim("Back.")
        )
        table.ready().send(0, "leave")
        rulings.reinstate(match_id=table.id, text=verbatim("A slip."))
        record = records.record(table.ready().play_out().match)
        assert verify(record).stdout == f"All {len(of_kind(record['actions'], 'roll'))} rolls match.\n"

    @pytest.mark.parametrize("forged", [{"dice": [7, 7]}, {"steps": [[24, 17, 0]]}], ids=str)
    def test_a_play_with_other_dice_than_were_rolled_fails(self, casual, verify, forged):
        record = records.record(casual(variant="hypergammon").play_out().match)
        play = of_kind(record["actions"], "play")[1]
        play.update(forged)
        assert f"The play of action {play['number']} does not use" in verify(record).stderr

    @pytest.mark.parametrize("content", [b"", b"\xff 5 point match", b"[]", b"{}", b'{"actions": [1]}'])
    def test_a_wrong_file_is_named(self, verify, content):
        answer = verify(content)
        assert answer.returncode == 1 and "record.json is not the record of a match." in answer.stderr
        assert "Traceback" not in answer.stderr

    def test_and_so_is_a_missing_one(self, verify):
        assert "record.json cannot be read: " in verify(None).stderr
