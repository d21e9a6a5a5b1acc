"""Entering, checking in, seeding, arriving late and leaving."""

import random
from datetime import timedelta

import pytest

from barpoint.core.errors import Conflict, Forbidden, Refusal
from tourney.events import adjudication, running
from tourney.events.entries import services as entries
from tourney.events.results import reports
from tourney.models import Rating


def statuses(night):
    return dict(night.event.entrants.values_list("name", "status"))


def ranked(night):
    return list(night.event.first_stage.entries.order_by("seed").values_list("entrant__name", flat=True))


def test_the_waiting_list_moves_up_in_order(club):
    night = club.open("swiss", "ABCD", entry_cap=2)
    entries.remove(entrant=night["A"], by=club.user("A"))
    assert statuses(night) == {"B": "active", "C": "active", "D": "waiting"}
    night.do(running.start)
    assert list(night.column("place")) == ["B", "C"]


def test_whoever_has_not_checked_in_gives_way_to_the_waiting_list(club):
    starts_at = club.clock.now + timedelta(hours=1)
    night = club.open("swiss", "ABCD", venue="online", entry_cap=2, starts_at=starts_at, check_in_minutes=10)
    with pytest.raises(Conflict, match="not open"):
        entries.check_in(entrant=night["A"], by=club.user("A"))
    club.clock.advance(50 * 60)
    for name in "AD":
        entries.check_in(entrant=night[name], by=club.user(name))
    club.clock.advance(10 * 60 - 1)
    assert night.status == "registering"
    club.clock.advance(1)
    assert statuses(night) == {"A": "active", "B": "absent", "C": "waiting", "D": "active"}
    assert night.listed() == ["A-D"]


def test_too_few_players_at_the_start_time_is_announced_and_entries_stay_open(club):
    night = club.open("swiss", "A", venue="online", starts_at=club.clock.now + timedelta(minutes=5))
    club.clock.advance(300)
    assert (night.status, night.event.due_at) == ("registering", None)
    assert "Too few players" in str(night.event.announcements.get())


def test_in_person_only_the_director_starts_the_event(club):
    night = club.open("swiss", "AB", starts_at=club.clock.now + timedelta(minutes=5))
    club.clock.advance(3600)
    assert night.status == "registering"


def test_an_outage_across_the_start_time_gives_back_the_time_to_gather(club):
    night = club.open("swiss", "AB", venue="online", starts_at=club.clock.now + timedelta(minutes=2))
    club.outage(600)
    assert night.status == "registering"
    club.clock.advance(120)
    assert night.status == "running"


def test_a_field_is_from_2_to_4096(club):
    with pytest.raises(Refusal, match="needs 2 to 4,096 entrants; this one has 1"):
        club.start("swiss", "A")
    with pytest.raises(Conflict, match="at most 4,096"):
        club.open("swiss", 4096).do(entries.add_entrant, name="One more")


def test_a_roster_that_repeats_an_entrant_adds_nobody(club):
    night = club.open("swiss", ["Ann"])
    with pytest.raises(Conflict, match="Row 3: ANN is already entered"):
        night.do(entries.add_roster, roster="name\nBo\nANN\nCy")
    assert list(statuses(night)) == ["Ann"]


def test_names_are_for_rooms_and_computers_for_the_site(club):
    with pytest.raises(Refusal, match="need accounts"):
        club.open("swiss", venue="online").do(entries.add_entrant, name="Ann")
    with pytest.raises(Refusal, match="only online"):
        club.open("swiss").do(entries.add_entrant, bot="easy")


def test_a_name_that_grows_when_tidied_is_measured_as_it_is_stored(club):
    night = club.open("swiss", "A")
    with pytest.raises(Refusal, match="1 to 60 characters"):
        night.do(entries.edit_entrant, entrant=night["A"], name="\ufb2c" * 30, rating=None, seed=None)


def test_a_random_draw_can_be_made_again_from_its_stored_seed(club):
    night = club.start("single-elimination", 12, seeding="random")
    names = [f"Player {number}" for number in range(12)]
    random.Random(night.event.draw_seed).shuffle(names)
    assert ranked(night) == names


def test_seeding_by_rating_takes_seeds_first_then_given_and_ladder_ratings(club):
    Rating.objects.create(user=club.user("Ladder"), value=1650)
    night = club.open("single-elimination", ["Ladder"], seeding="rating")
    night.do(entries.add_roster, roster="name,rating,seed\nLow,1400,\nNew,,\nHigh,1700,\nSeeded,1000,1")
    night.do(running.start)
    assert ranked(night) == ["Seeded", "High", "Ladder", "New", "Low"]


def test_a_late_entrant_takes_an_unplayed_bye_until_there_is_none(club):
    night = club.start("single-elimination", "ABCDEF")
    night.results("D>E", "A>D")
    night.do(entries.add_entrant, name="Late")
    assert night.listed() == ["B-Late", "C-F"]
    with pytest.raises(Conflict, match="no unplayed bye"):
        night.do(entries.add_entrant, name="Later")
    assert "Later" not in statuses(night)


def test_a_late_entrant_to_a_swiss_plays_from_the_next_round_and_is_not_undefeated(club):
    night = club.start("swiss", "ABCD")
    with pytest.raises(Conflict, match="late entry"):
        entries.join(event=night.event, user=club.user("E"))
    for name in "EF":
        night.do(entries.add_entrant, name=name)
    night.results("A>C", "B>D")
    assert len(night.ready()) == 3
    for pairing in night.ready():
        night.do(running.enter_result, pairing=pairing, winner=max(pairing.seats))
    assert (night.status, night.column("losses")["F"], night.champions()) == ("finished", 0, ["B"])


def test_a_withdrawn_player_forfeits_keeps_their_results_and_is_never_paired_again(club):
    night = club.start("true-swiss", "ABCD", rounds=3)
    night.results("A>C", "B>D")
    entries.withdraw(entrant=night["A"], by=club.user("A"))
    night.results("C>D")
    assert (night.listed(), night.listed("bye")) == (["B-C"], ["D"])
    assert (night.column("wins")["A"], night.column("losses")["A"], club.bux()["B"]) == (1, 1, 10)
    assert night.rulings() == ["A withdrew."]


def test_withdrawing_between_knockout_matches_gives_a_walkover(club):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D")
    night.rule(entries.withdraw, entrant=night["A"])
    night.results("B>C")
    assert (night.listed("bye"), night.column("place")) == (["B"], {"B": 1, "A": 2, "C": 3, "D": 3})


def test_a_withdrawn_player_asks_to_return_and_is_paired_again(club):
    night = club.start("true-swiss", "ABCD", rounds=3)
    entries.withdraw(entrant=night["D"], by=None)
    call = reports.call_director(entrant=night["D"], pairing=None)
    night.rule(entries.admit, entrant=night["D"])
    night.results("A>C")
    call.refresh_from_db()
    assert (night.listed(), call.answered_at) == (["A-B", "C-D"], club.clock.now)


def test_a_disqualified_player_cannot_leave_and_enter_afresh(club):
    night = club.open("swiss", "AB")
    night.rule(adjudication.disqualify, entrant=night["A"])
    with pytest.raises(Forbidden, match="lift a disqualification"):
        entries.remove(entrant=night["A"], by=club.user("A"))
