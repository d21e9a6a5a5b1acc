import pytest
from django.core.management import CommandError, call_command

from barpoint.core.statements import verbatim
from barpoint.site.audit import faults
from barpoint.site.management.commands import audit as command
from games.engine import reasons
from games.models import Match
from games.services import rulings
from tests.tourney.club import Club
from tourney.models import BuxEntry


@pytest.fixture
def table(casual):
    """A finished match with two seeds."""
    table = casual(variant="hypergammon")
    table.move()
    rulings.renew_seed(match_id=table.id, text=verbatim("New dice."))
    table.play_out()
    assert list(faults()) == []
    return table


def test_a_changed_state_is_found(table):
    Match.objects.update(state=table.match.state | {"cube": 4})
    with pytest.raises(CommandError, match="does not replay to its stored state"):
        call_command("audit")


def test_a_missing_action_is_found(table):
    table.match.actions.filter(kind="play").first().delete()
    assert [fault.split(": ")[1] for fault in faults()] == [
        "its log has a gap.",
        "its log cannot be replayed",
    ]


def test_dice_from_another_seed_are_found(table):
    reveal = table.match.actions.filter(kind="reveal").last()
    reveal.data["seed"] = "another"
    reveal.save()
    assert "did not come from its seed" in next(faults())


def test_a_win_that_was_paid_twice_is_found(db, clock):
    Club(clock).start("swiss", "AB").results("A>B")
    assert list(faults()) == []
    payment = BuxEntry.objects.values(
        "event_id", "stage_id", "pairing_id", "entrant_id", "user_id", "amount"
    ).get()
    BuxEntry.objects.create(**payment)
    assert next(faults()).endswith("10 Bux, not 5.")


def test_another_winner_than_the_logs_is_found_unless_a_ruling_named_them(table):
    loser = 1 - table.match.winner
    Match.objects.update(winner=loser)
    assert list(faults()) == [f"Match {table.id}: its winner is not the one in its log."]
    Match.objects.update(winner=1 - loser)
    rulings.overrule(match_id=table.id, winner=loser, text=verbatim("Outside help."))
    assert list(faults()) == []


def test_rewording_an_ending_is_no_fault_whether_it_is_stored_as_a_kind_or_as_words(table, monkeypatch):
    monkeypatch.setitem(reasons.SENTENCES, "bore-off", "{player} cleared the board.")
    assert table.match.ending.endswith(" cleared the board.")
    assert list(faults()) == []
    state = table.match.state
    state["ending"][-1] = state["games"][-1][-1] = "bore off every checker"
    Match.objects.update(state=state)
    assert list(faults()) == []
    state["ending"][-1] = {"kind": "dropped", "parameters": {}}
    Match.objects.update(state=state)
    assert len(list(faults())) == 1


def test_a_range_is_checked_with_progress(table, casual, monkeypatch, capsys):
    monkeypatch.setattr(command, "PROGRESS_SECONDS", 0)
    Match.objects.update(state=table.match.state | {"cube": 4})
    sound = [casual().id for _ in range(2)]
    call_command("audit", f"--matches={sound[0]}-")
    printed = capsys.readouterr()
    assert "No faults in 2 matches" in printed.out and "Checked 1 of 2" in printed.err
    for ids in (table.id, f"{table.id}-{sound[0]}"):
        with pytest.raises(CommandError, match=f"Match {table.id}: "):
            call_command("audit", f"--matches={ids}")
    with pytest.raises(CommandError, match="no range"):
        call_command("audit", "--matches=9-3")
