"""Rulings on results, entrants and whole events."""

from functools import partial

import pytest

from barpoint.core.errors import Conflict, Refusal
from tourney.events import adjudication, previews, running
from tourney.events.entries import services as entries
from tourney.events.results import match_rulings
from tourney.events.stages import rounds
from tourney.models import BuxEntry, RatingChange, Ruling
from tourney.models.append_only import Immutable


def test_a_ruling_without_a_reason_changes_nothing(club):
    night = club.start("single-elimination", "AB")
    night.results("A>B")
    with pytest.raises(Refusal, match="needs a reason"):
        night.do(adjudication.correct, pairing=night.pairing("A-B"), winner=night["B"].pk, reason=" ")
    assert (night.champions(), night.rulings()) == (["A"], [])


def test_the_log_says_who_and_when_and_marks_a_directors_own_match(club):
    night = club.start("single-elimination", ["A", "B", "C", "director"])
    night.results("A>director", "B>C")
    night.correct("C>B")
    night.correct("director>A")
    log = [(r.by, r.created_at, r.own_match) for r in Ruling.objects.filter(routine=False).order_by("pk")]
    assert log == [(club.director, club.clock.now, False), (club.director, club.clock.now, True)]


@pytest.mark.parametrize("model", [Ruling, BuxEntry, RatingChange])
def test_the_log_and_the_ledgers_cannot_be_edited(club, model):
    night = club.start("swiss", "AB")
    night.results("A>B", reason="Seen by the director.")
    row, rows = model.objects.first(), model.objects.all()
    for change in (row.save, row.delete, rows.delete, partial(rows.update, created_at=club.clock.now)):
        with pytest.raises(Immutable):
            change()


def test_a_preview_shows_what_a_correction_voids_and_changes_nothing(club):
    night = club.start("single-elimination", "ABCD", purse=100)
    night.results("A>D", "B>C", "A>B")
    before = club.bux(), club.ratings(), night.listed("finished")
    found = previews.preview(night.id, lambda: night.correct("D>A"))
    assert ([*map(str, found.voided)], [*map(str, found.called)]) == (["A v B"], ["D v B"])
    assert (found.reopens, found.bux_reversed, found.ratings_reversed) == (True, 100, 2)
    assert (club.bux(), club.ratings(), night.listed("finished")) == before
    assert (night.status, night.rulings()) == ("finished", [])


def test_correcting_only_a_score_voids_nothing(club):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D", "B>C", "A>B")
    changes = RatingChange.objects.count()
    night.rule(adjudication.correct, pairing=night.pairing("A-D"), winner=night["A"].pk, scores=(3, 2))
    assert (night.pairing("A-D").scores, night.status) == ((3, 2), "finished")
    assert RatingChange.objects.count() == changes


def test_correcting_the_first_final_voids_the_second(club):
    night = club.start("double-elimination", "AB")
    night.results("A>B", "B>A", "B>A")
    first_final = night.event.pairings.filter(bracket="final").earliest("round")
    night.rule(adjudication.correct, pairing=first_final, winner=night["A"].pk)
    assert (night.listed("void"), night.champions()) == (["A-B"], ["A"])


def test_in_a_swiss_later_rounds_stand_and_the_event_reopens_if_two_are_undefeated(club):
    night = club.start("swiss", "ABCD")
    night.results("A>C", "B>D", "A>B", "D>C")
    night.correct("D>B")
    assert (night.status, night.listed("void"), night.listed()) == ("running", [], ["A-D", "B-C"])
    assert club.bux() == {"A": 10, "D": 10}


def test_a_correction_pairs_a_proposed_round_again(club):
    night = club.start("swiss", "ABCD", pacing="director")
    night.do(rounds.release)
    night.results("A>C", "B>D")
    night.correct("C>A")
    assert night.listed("waiting") == ["A-D", "B-C"]


def test_disqualifying_the_champion_passes_on_the_title_and_the_purse(club):
    night = club.start("single-elimination", "ABCD", purse=100)
    night.results("A>D", "B>C", "A>B")
    night.rule(adjudication.disqualify, entrant=night["A"])
    assert night.column("place") == {"B": 1, "C": 2, "D": 2, "A": 4}
    assert club.bux() == {"B": 50, "C": 20, "D": 20}


def test_readmitting_a_player_voids_the_walkover_that_they_gave(club):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D")
    night.rule(adjudication.disqualify, entrant=night["A"])
    night.results("B>C")
    assert night.champions() == ["B"]
    night.rule(entries.admit, entrant=night["A"])
    assert (night.status, night.listed(), night.listed("bye")) == ("running", ["A-B"], [])


def test_a_replacement_takes_over_the_results_and_the_old_private_link_dies(club):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D", "B>C")
    key = night["A"].key
    night.rule(adjudication.replace, entrant=night["A"], name="Zed")
    assert (night.listed(), night.column("wins")["Zed"]) == (["B-Zed"], 1)
    assert (night["Zed"].user, night["Zed"].key == key) == (None, False)


@pytest.mark.parametrize("format", ["swiss", "single-elimination"])
def test_a_paused_event_takes_results_but_calls_no_new_match(club, format):
    night = club.start(format, "ABCD")
    night.rule(adjudication.pause_event)
    night.play_round()
    assert (night.status, night.listed()) == ("paused", [])
    night.rule(adjudication.resume_event)
    assert "A-B" in night.listed()


def test_ending_a_swiss_early_shares_first_place_and_an_unplayed_rounds_bye_is_no_win(club):
    night = club.start("swiss", "ABCDE")
    night.results("A>C", "B>D")
    night.rule(adjudication.end_event)
    assert night.column("wins") == {"A": 1, "B": 1, "E": 1, "C": 0, "D": 0}
    assert night.champions() == ["A", "B", "E"]
    night.rule(rounds.take_back_round)
    assert (night.status, night.listed("finished")) == ("running", ["A-C", "B-D"])


def test_ending_a_knockout_early_places_everyone_still_in_it_first(club):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D")
    night.rule(adjudication.end_event)
    assert night.column("place") == {"A": 1, "B": 1, "C": 1, "D": 4}


def test_a_cancelled_event_pays_no_purse_and_takes_no_more_results(club):
    night = club.start("single-elimination", "ABCD", purse=100)
    night.results("A>D")
    unplayed = night.pairing("B-C")
    night.rule(adjudication.cancel_event)
    assert (night.status, night.champions(), club.bux()) == ("cancelled", [], {})
    with pytest.raises(Conflict, match="void"):
        night.do(running.enter_result, pairing=unplayed, winner=night["B"].pk)


def test_a_round_that_is_taken_back_waits_for_the_director_even_under_auto_pacing(club):
    night = club.start("swiss", "ABCD")
    night.results("A>C", "B>D")
    night.rule(rounds.take_back_round)
    assert (night.listed(), night.listed("waiting")) == ([], ["A-B", "C-D"])
    night.rule(rounds.take_back_round)
    assert (night.listed("waiting"), club.bux(), club.ratings()) == (["A-C", "B-D"], {}, {})


def test_taking_back_a_knockout_round_leaves_the_earlier_ones(club):
    night = club.start("single-elimination", "ABCD")
    night.results("A>D", "B>C", "A>B")
    night.rule(rounds.take_back_round)
    assert (night.status, night.listed(), night.listed("finished")) == ("running", ["A-B"], ["A-D", "B-C"])


def test_a_swiss_match_cannot_be_played_again_once_a_later_round_is_out(club):
    night = club.start("swiss", "ABCD")
    night.results("A>C", "B>D")
    with pytest.raises(Conflict, match="later round has been released"):
        night.rule(match_rulings.restart, pairing=night.pairing("A-C"))
