"""What answers a player's call for the director."""

import pytest

from tourney.desk.overview import Desk
from tourney.events import adjudication, running
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings, reports


def waiting(night):
    return sorted(night.event.calls.filter(answered_at=None).values_list("entrant__name", flat=True))


def call(night, name, pairing="A-D"):
    return reports.call_director(entrant=night[name], pairing=night.pairing(pairing), message="A cocked die")


@pytest.fixture
def night(club):
    night = club.start("single-elimination", "ABCD", venue="online")
    night.sit_down("ABCD")
    return night


@pytest.mark.parametrize(
    "ruling",
    [
        lambda n: n.rule(running.enter_result, pairing=n.pairing("A-D"), winner=n["A"].pk),
        lambda n: n.rule(match_rulings.add_time, pairing=n.pairing("A-D"), entrant=n["A"].pk, seconds=30),
        lambda n: n.rule(match_rulings.resume_match, pairing=n.pairing("A-D")),
        lambda n: n.rule(match_rulings.restart, pairing=n.pairing("A-D")),
        lambda n: n.rule(match_rulings.mute, entrant=n["D"]),
        lambda n: n.rule(adjudication.disqualify, entrant=n["D"]),
    ],
)
def test_a_ruling_answers_the_calls_of_its_table_and_of_no_other(night, ruling):
    call(night, "A")
    other = call(night, "B", "B-C")
    ruling(night)
    assert waiting(night) == ["B"]
    assert (night.match("A-D").pause_reasons, night.match("B-C").status) == ([], "paused")
    night.do(reports.answer_call, call=other)
    assert Desk(night.event).next_step != "attend"


def test_a_player_who_withdraws_answers_nobody(night):
    call(night, "A")
    entries.withdraw(entrant=night["D"], by=night["D"].user, reason="I must go.")
    assert waiting(night) == ["A"]


def test_a_dispute_waits_for_its_result(club):
    night = club.start("single-elimination", "ABCD")
    for name in "AD":
        reports.report(pairing=night.pairing("A-D"), entrant=night[name], winner=night[name].pk)
    night.rule(match_rulings.mute, entrant=night["D"])
    assert waiting(night) == ["D"]
    night.rule(match_rulings.restart, pairing=night.pairing("A-D"))
    assert waiting(night) == []


def test_play_goes_on_only_when_both_calls_are_answered(night):
    for answered, status in zip([call(night, "A"), call(night, "D")], ["paused", "playing"], strict=True):
        night.do(reports.answer_call, call=answered)
        assert night.match("A-D").status == status
