"""An approved club's fee in Bux."""

from datetime import timedelta

import pytest

from barpoint.core.errors import Refusal
from tourney.events import adjudication, previews, running, setup
from tourney.events.audit import event_faults
from tourney.events.entries import services as entries
from tourney.events.stages import stage_setup
from tourney.models import BuxEntry

TERMS = {"bux_fee": 10, "purse": 0, "purse_split": "100", "bux_per_win": 0}


@pytest.fixture(autouse=True)
def _each_has_fifteen(cast):
    cast.approve()
    for name in "ABCD":
        BuxEntry.objects.create(user=cast.user(name), kind="grant", club=cast.club, amount=15)


def test_fees_go_into_the_purse_and_follow_a_correction(cast):
    night = cast.start("single-elimination", "AB", **TERMS)
    assert cast.bux() == {"A": 5, "B": 5, "C": 15, "D": 15}
    night.results("A>B")
    assert (cast.bux()["A"], night.column("bux")) == (25, {"A": 20, "B": 0})
    assert previews.preview(night.id, lambda: night.correct("B>A")).bux_reversed == 20
    night.correct("B>A")
    assert cast.bux() == {"A": 5, "B": 25, "C": 15, "D": 15}
    assert list(event_faults(night.event)) == []
    BuxEntry.objects.create(user=cast.user("C"), kind="fee", event=night.event, amount=-10)
    assert list(event_faults(night.event)) == [f"account {cast.user('C').pk} is owed its fee."]


def test_with_a_playoff_the_fees_go_to_its_winner(cast):
    night = cast.open("swiss", "ABCD", **TERMS)
    playoff = {"format": "single-elimination", "takes": "places", "places": "1-2", "purse": 0}
    night.do(stage_setup.add_stage, name="Playoff", purse_split="100", **playoff)
    night.do(running.start)
    while night.ready():
        night.play_round()
    assert list(night.event.bux_entries.filter(kind="winnings").values_list("stage__name", "amount")) == [
        ("Playoff", 40)
    ]


def test_a_fee_never_takes_a_balance_below_zero(cast):
    cast.open(players="A", **TERMS)
    night = cast.open(**TERMS)
    with pytest.raises(Refusal, match="costs 10 Bux, and A has 5"):
        cast.join(night, "A")
    with pytest.raises(Refusal, match="no account to pay from"):
        night.do(entries.add_entrant, name="Nameless")
    assert (cast.bux()["A"], night.event.entrants.count()) == (5, 0)


def test_leaving_before_the_start_is_refunded_and_leaving_after_it_is_not(cast):
    night = cast.open("swiss", "ABCD", **TERMS)
    entries.remove(entrant=night["A"], by=cast.user("A"))
    entries.withdraw(entrant=night["B"], by=cast.user("B"))
    assert cast.bux() == {"A": 15, "B": 15, "C": 5, "D": 5}
    night.rule(entries.admit, entrant=night["B"])
    with pytest.raises(Refusal, match="fee in Bux is fixed"):
        night.do(setup.change_event, bux_fee=1)
    night.do(running.start)
    entries.withdraw(entrant=night["D"], by=cast.user("D"))
    assert cast.bux() == {"A": 15, "B": 5, "C": 5, "D": 5}
    night.rule(adjudication.cancel_event)
    assert set(cast.bux().values()) == {15}


def test_whoever_is_left_out_at_the_start_is_refunded(cast):
    cast.start("swiss", "ABC", entry_cap=2, **TERMS)
    assert cast.bux() == {"A": 5, "B": 5, "C": 15, "D": 15}


def test_too_few_entrants_or_a_lost_approval_refund_everybody(cast):
    at = cast.clock.now + timedelta(minutes=1)
    cast.open(players="AB", venue="online", starts_at=at, min_entrants=3, **TERMS)
    cast.clock.advance(60)
    night = cast.open(players="CD", **TERMS)
    cast.approve(False)
    night.do(running.start)
    assert set(cast.bux().values()) == {15}
