import pytest
from django.core.management import CommandError, call_command

from barpoint.site.audit import faults
from games.models import Match
from games.services import rulings
from tests.tourney.club import Club
from tourney.models import BuxEntry


@pytest.fixture
def table(casual):
    """A finished match with two seeds."""
    table = casual(variant="hypergammon")
    table.move()
    rulings.renew_seed(match_id=table.id, text="New dice.")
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
    payment = BuxEntry.objects.values("event_id", "pairing_id", "entrant_id", "user_id", "amount").get()
    BuxEntry.objects.create(**payment)
    assert next(faults()).endswith("10 Bux, not 5.")
