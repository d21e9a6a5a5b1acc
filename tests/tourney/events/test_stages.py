"""Events of several stages, through the services. `A>B` means that A beats B."""

import pytest

from barpoint.core.errors import Conflict, Forbidden, Refusal
from tourney.events import adjudication, advancing, previews, running
from tourney.events.audit import event_faults
from tourney.events.entries import services as entries
from tourney.events.exports import pairings_csv, stage_standings_rows
from tourney.events.loading import as_it_stands
from tourney.events.stages import rounds, stage_running, stage_setup
from tourney.models import Event

FIRST_MATCH = {"name": "Plate", "takes": "losers", "losers": "first-match"}
PROGRESSIVE = {"name": "Plate", "takes": "losers"}
LAST_CHANCE = {"name": "Last", "takes": "sign-up"}


def playoff(places, **settings):
    return {"name": "Playoff", "takes": "places", "places": places} | settings


@pytest.fixture(autouse=True)
def _nothing_is_out_of_step(club):
    yield
    assert [fault for event in Event.objects.all() for fault in event_faults(event)] == []


def play(night, results):
    """In whatever order they are called. A result may end in its score, the winner's first."""
    left = [result.split() for result in results.split(", ")]
    while left:
        result, *score = found = next(r for r in left if "-".join(sorted(r[0].split(">"))) in night.listed())
        left.remove(found)
        scores = tuple(map(int, score[0].split("-"))) if score else None
        reverse = scores and night.pairing(result, "ready").first.name != result[0]
        night.results(result, scores=scores[::-1] if reverse else scores)


# Round robin.


def test_a_circle_of_wins_without_scores_shares_first_place(club):
    night = club.start("round-robin", "ABCD")
    play(night, "A>B, B>C, C>A, A>D, B>D, C>D")
    assert (night.column("place"), night.champions()) == ({"A": 1, "B": 1, "C": 1, "D": 4}, ["A", "B", "C"])


def test_points_break_a_circle_and_the_page_says_so(club, client):
    night = club.start("round-robin", "ABCD", match_points="5")
    play(night, "A>B 5-0, B>C 5-4, C>A 5-4, A>D 5-0, B>D 5-0, C>D 5-0")
    rows = stage_standings_rows(night.stage("Main"))
    assert [(r["name"], r["place"], r["points_difference"], r["parted_by"]) for r in rows[:3]] == [
        ("A", 1, 9, "points"),
        ("C", 2, 5, "points"),
        ("B", 3, 1, "points"),
    ]
    assert "+9" in client.get(f"/events/{night.id}/").text


def test_wins_among_the_level_come_before_points(club):
    night = club.start("round-robin", "ABCD", match_points="5")
    play(night, "B>A 5-4, A>C 5-0, A>D 5-0, B>C 5-4, D>B 5-0, C>D 5-4")
    assert list(night.column("place").items()) == [("B", 1), ("A", 2), ("C", 3), ("D", 4)]


def test_a_match_is_called_as_soon_as_both_are_free_and_sitting_out_is_no_win(club):
    night = club.start("round-robin", "ABCDE")
    assert (night.listed(), len(night.listed("waiting")), night.listed("bye")) == (["B-E", "C-D"], 8, [])
    night.results("B>E")
    assert (night.listed(), night.column("wins")["A"]) == (["A-E", "C-D"], 0)


def test_a_director_releases_a_round_robin_round_by_round_and_may_swap_groups_first(club):
    night = club.start("round-robin", "ABCDEFGH", groups=2, pacing="director")
    night.do(rounds.swap, first=night["A"].pk, second=night["B"].pk)
    night.do(rounds.release)
    assert night.listed() == ["A-G", "B-H", "C-F", "D-E"]
    night.play_round()
    assert (night.listed(), night.stage("Main").proposed_round) == ([], 2)
    with pytest.raises(Conflict, match="only before the draw is released"):
        night.do(rounds.swap, first=night["A"].pk, second=night["B"].pk)


def test_a_late_entrant_joins_the_smallest_group_and_nobody_loses_a_fixture(club):
    night = club.start("round-robin", "ABCDEFG", groups=2)
    night.play_round()
    before = set(night.event.pairings.values_list("pk", "round", "first", "second"))
    night.do(entries.add_entrant, name="Z")
    assert before < set(night.event.pairings.not_void().values_list("pk", "round", "first", "second"))
    night.play_out()
    assert [pair for pair in night.listed("finished") if "Z" in pair] == ["A-Z", "D-Z", "E-Z"]


def test_whoever_leaves_before_half_their_matches_counts_for_nobody(club):
    night = club.start("round-robin", "ABCDE")
    night.results("E>B")
    night.rule(entries.withdraw, entrant=night["E"])
    night.play_out()
    assert list(night.column("wins").items()) == [("A", 3), ("B", 2), ("C", 1), ("D", 0), ("E", 1)]
    assert (night.column("losses")["B"], club.bux()["E"], club.ratings()["E"][1]) == (1, 5, 3)


def test_whoever_leaves_after_half_forfeits_the_rest(club):
    night = club.start("round-robin", "ABCDE")
    play(night, "E>B, E>A")
    night.rule(entries.withdraw, entrant=night["E"])
    assert night.listed("finished", outcome="forfeit") == ["C-E", "D-E"]
    assert night.column("wins") == {"E": 2, "C": 1, "D": 1, "A": 0, "B": 0}


# Consolation.


def test_a_player_with_a_bye_who_then_loses_takes_the_empty_line(club):
    night = club.start("single-elimination", "ABCDE", stages=[FIRST_MATCH])
    night.results("D>E", "B>C", "D>A")
    assert night.listed(stage__name="Plate") == ["A-E"]
    night.results("A>E", "C>A", "B>D")
    assert (night.status, night.champions(), night.places("Plate")) == (
        "finished",
        ["B"],
        {"C": 1, "A": 2, "E": 3},
    )
    assert (night.column("place")["C"], night.column("wins")["C"]) == (3, 1)


def test_a_correction_voids_both_players_later_matches_in_both_stages_and_no_others(club):
    night = club.start("single-elimination", "ABCDEFGH", stages=[FIRST_MATCH])
    night.results("A>H", "D>E", "B>G", "C>F", "H>E", "G>F", "A>D", "B>C")
    night.correct("H>A")
    assert night.listed("void") == ["A-B", "A-D", "E-H", "G-H"]
    assert (night.listed(), night.listed("finished")) == (
        ["A-E", "D-H"],
        ["A-H", "B-C", "B-G", "C-F", "D-E", "F-G"],
    )


@pytest.mark.parametrize("before_losing", [True, False])
def test_whoever_declines_gives_a_walkover(club, before_losing):
    night = club.start("single-elimination", "ABCD", stages=[FIRST_MATCH])
    steps = [
        lambda: night.results("A>D", "B>C"),
        lambda: stage_running.decline(stage=night.stage("Plate"), by=club.user("D"), entrant=night["D"].pk),
    ]
    for step in steps[:: -1 if before_losing else 1]:
        step()
    assert (night.stage("Plate").status, night.places("Plate"), night.listed()) == (
        "finished",
        {"C": 1},
        ["A-B"],
    )


def test_a_forfeit_loser_enters_unless_withdrawn_and_two_losers_play_off(club):
    night = club.start("single-elimination", "ABCDEFGH", stages=[FIRST_MATCH])
    night.do(running.enter_result, pairing=night.pairing("A-H"), winner=None)
    night.results("B>G", forfeit=True)
    night.rule(entries.withdraw, entrant=night["F"])
    assert (night.listed(stage__name="Plate"), sorted(night.places("Plate"))) == (["A-H"], ["A", "G", "H"])


def test_nobody_is_called_to_two_tables(club):
    night = club.start("single-elimination", "ABCD", third_place=True, stages=[FIRST_MATCH])
    night.results("A>D", "B>C")
    assert (night.listed(), night.listed("waiting")) == (["A-B", "C-D"], ["C-D"])
    night.results("C>D")
    assert night.listed(stage__name="Plate") == ["C-D"]


def test_each_stage_pays_its_own_purse(club):
    night = club.start("single-elimination", "ABCD", purse=100, stages=[FIRST_MATCH | {"purse": 20}])
    night.results("A>D", "B>C", "D>C")
    assert club.bux() == {"D": 10, "C": 6}
    night.results("A>B")
    assert club.bux() == {"A": 50, "B": 30, "C": 16, "D": 20}
    assert pairings_csv(night.event).decode().splitlines()[-1].endswith(",Plate,")


# Sign-up.


def test_a_last_chance_takes_those_who_are_out_and_keeps_the_event_open(club):
    night = club.start("single-elimination", "ABCDEFGH", stages=[PROGRESSIVE, LAST_CHANCE])
    last = night.stage("Last")
    night.results("A>H", "D>E")
    with pytest.raises(Conflict, match="H cannot sign up"):
        stage_running.sign_up(stage=last, by=club.user("H"), entrant=night["H"].pk)
    night.play_out()
    with pytest.raises(Forbidden):
        stage_running.sign_up(stage=last, by=club.user("H"), entrant=night["G"].pk)
    stage_running.sign_up(stage=last, by=club.user("H"), entrant=night["H"].pk)
    assert night.status == "running"
    night.do(stage_running.start_stage, stage=last, entrants=[night["G"].pk])
    night.results("H>G")
    assert (night.status, night.champions(), night.places("Last")) == ("finished", ["A"], {"H": 1, "G": 2})


@pytest.mark.parametrize(("who", "places"), [("", {}), ("D", {"D": 1})])
def test_a_stage_of_one_or_none_ends_at_once(club, who, places):
    night = club.start("single-elimination", "ABCD", purse=0, stages=[LAST_CHANCE | {"purse": 10}])
    night.play_out()
    night.do(stage_running.start_stage, stage=night.stage("Last"), entrants=[night[n].pk for n in who])
    assert (night.status, night.places("Last"), club.bux()) == ("finished", places, dict.fromkeys(who, 5))


def test_whoever_is_put_back_leaves_the_last_chance_where_their_results_stand(club):
    night = club.start("single-elimination", "ABCDEFGH", stages=[LAST_CHANCE])
    night.results("A>H", "D>E", "B>G", "C>F")
    night.do(stage_running.start_stage, stage=night.stage("Last"), entrants=[night[n].pk for n in "EFGH"])
    for pairing in night.event.pairings.filter(stage__name="Last", status="ready"):
        night.do(running.enter_result, pairing=pairing, winner=max(pairing.seats))
    (final,) = night.listed(stage__name="Last")
    night.correct("H>A")
    assert (len(night.listed("finished", stage__name="Last")), night.places("Last")[final[0]]) == (2, 1)
    assert "D-H" in night.listed()


# Places.


def test_the_two_best_group_winners_have_the_byes_and_no_group_meets_itself(club):
    night = club.start("round-robin", "ABCDEFGHI", groups=3, match_points="5", stages=[playoff("1-2")])
    play(night, "A>F 5-4, A>G 5-4, F>G 5-0, B>E 5-0, B>H 5-0, E>H 5-1, C>D 5-1, C>I 5-1, D>I 5-2")
    assert night.listed("bye") == ["B", "C"]
    assert not {"A-F", "B-E", "C-D"} & set(night.listed())
    night.play_out()
    places = night.column("place")
    assert (places["A"], [places[name] for name in "GHI"], night.champions()) == (1, [7, 7, 7], ["A"])


def test_of_two_stages_from_one_source_the_better_places_rank_first(club):
    lower = playoff("3-4") | {"name": "Bowl"}
    night = club.start("round-robin", "ABCDE", stages=[lower, playoff("1-2")])
    night.play_out(stage__name="Main")
    night.results("B>A", "D>C")
    assert list(night.column("place").items()) == [("B", 1), ("A", 2), ("D", 3), ("C", 4), ("E", 5)]


@pytest.fixture
def tied(club):
    """A is first, and B, C and D are level for second."""
    night = club.start("round-robin", "ABCD", stages=[playoff("1-2")], pacing="director")
    for results in ("A>D, B>C", "A>C, D>B", "A>B, C>D"):
        night.do(rounds.release)
        play(night, results)
    return night


def test_the_director_picks_from_a_tie_across_the_line(tied):
    assert tied.stage("Playoff").status == "waiting"
    with pytest.raises(Refusal, match="Pick 1 of the 3"):
        tied.do(stage_running.break_tie, stage=tied.stage("Main"), method="pick", through=[tied["A"].pk])
    tied.do(stage_running.break_tie, stage=tied.stage("Main"), method="pick", through=[tied["D"].pk])
    assert tied.listed("waiting") == ["A-D"]
    assert tied.rulings()[-1] == "B, C, D were level in Main. The director picked D."


def test_a_tie_is_played_off(tied):
    tied.do(stage_running.break_tie, stage=tied.stage("Main"), method="play-off")
    tied.results("D>C", "D>B")
    assert (tied.listed("waiting"), tied.column("wins")["D"], tied.places("Main")["D"]) == (["A-D"], 3, 2)


def test_under_auto_pacing_lots_are_drawn_and_logged(club):
    night = club.start("round-robin", "ABCD", stages=[playoff("1-2")])
    play(night, "A>D, B>C, A>C, D>B, A>B, C>D")
    (final,) = night.listed()
    assert night.rulings()[-1] == f"B, C, D were level in Main. Lots were drawn, and fell to {final[-1]}."


def test_a_qualifier_who_has_withdrawn_gives_way(tied):
    tied.do(stage_running.break_tie, stage=tied.stage("Main"), method="pick", through=[tied["D"].pk])
    tied.rule(entries.withdraw, entrant=tied["A"])
    assert as_it_stands(tied.event)[tied.stage("Main").pk].open_ties[0].room == 2


def test_a_correction_redraws_a_playoff_until_it_has_a_result_and_then_offers_to(club):
    night = club.start("round-robin", "ABCDE", stages=[playoff("1-4")])
    night.play_out(stage__name="Main")
    night.correct("E>D")
    assert (night.listed(), night.listed("void")) == (["A-E", "B-C"], ["A-D", "B-C"])
    night.results("B>C")
    pairing = night.pairing("D-E")
    found = previews.preview(night.id, lambda: night.correct("D>E"))
    assert (found.voided, [draw[1:] for draw in found.outdated_draws]) == ([], [(["D"], ["E"])])
    night.rule(adjudication.correct, pairing=pairing, winner=night["D"].pk, redraw=True)
    assert (night.listed(), night.listed("finished", stage__name="Playoff")) == (["A-D", "B-C"], [])


def test_an_elimination_swiss_ends_when_few_enough_are_left_and_only_they_go_on(club):
    night = club.start("elimination-swiss", "ABCDEFGH", lives=2, stages=[playoff("1-5")])
    night.play_out(stage__name="Main")
    alive = {row["name"] for row in stage_standings_rows(night.stage("Main")) if row["losses"] < 2}
    assert (set(night.places("Playoff")), len(alive), night.stage("Main").released_rounds) == (alive, 4, 3)


def test_each_round_that_a_late_entrant_missed_costs_a_life(club):
    night = club.start("elimination-swiss", "ABC", lives=2)
    night.do(entries.add_entrant, name="Z")
    night.play_out()
    assert night.column("losses")["Z"] == 1
    with pytest.raises(Conflict, match="missed round costs a life"):
        night = club.start("elimination-swiss", "ABCD", lives=2)
        night.play_round()
        night.do(entries.add_entrant, name="Z")


# Setting up, lengths and tables.


@pytest.mark.parametrize(
    ("first", "stage", "cause"),
    [
        ("swiss", PROGRESSIVE, "Only the losers of a single elimination"),
        ("single-elimination", PROGRESSIVE | {"format": "swiss"}, "must be a single elimination"),
        ("single-elimination", PROGRESSIVE | {"losers": "some"}, "first-match"),
        ("single-elimination", PROGRESSIVE | {"name": "main"}, "already has a stage called"),
        ("swiss", playoff("8-1"), "such as 5-8"),
        ("swiss", playoff("1-2", source=10**6), "earlier stage"),
        ("swiss", playoff("1-8"), "need 8 players, and there are only 4"),
        ("swiss", playoff("1-3", format="round-robin", groups=2), "cannot make 2 groups"),
    ],
)
def test_a_set_up_that_cannot_work_is_refused_with_the_reason(club, first, stage, cause):
    with pytest.raises(Refusal, match=cause):
        club.start(first, "ABCD", stages=[stage])


def test_a_stage_is_added_changed_and_dropped_until_it_has_begun(club):
    night = club.start("single-elimination", "ABCDEFGH")
    night.results("A>H")
    plate = night.do(stage_setup.add_stage, format="single-elimination", **FIRST_MATCH)
    with pytest.raises(Refusal, match="cannot feed itself"):
        night.do(stage_setup.change_stage, stage=plate, source=plate.pk)
    night.do(stage_setup.drop_stage, stage=plate)
    plate = night.do(stage_setup.add_stage, format="single-elimination", **FIRST_MATCH)
    night.do(stage_setup.change_stage, stage=plate, match_points="1")
    night.results("D>E")
    assert night.pairing("E-H").points == 1
    with pytest.raises(Conflict, match="has begun"):
        night.do(stage_setup.drop_stage, stage=plate)


@pytest.mark.parametrize("format", ["single-elimination", "swiss", "round-robin"])
def test_a_round_in_which_nobody_has_been_called_can_be_shortened(club, format):
    night = club.start(format, "ABCD", match_points="7")
    with pytest.raises(Conflict, match="no round 1 in which"):
        night.do(rounds.set_length, stage=night.stage("Main"), round=1, points=3)
    night.do(rounds.set_length, stage=night.stage("Main"), round=2, points=3)
    night.play_round()
    assert {pairing.points for pairing in night.ready()} == {3}
    assert "from 7 to 3 points" in night.rulings()[-1]


def test_tables_start_at_the_first_number_and_a_match_moves_to_a_free_one(club):
    night = club.start("single-elimination", "ABCD", first_table=21, boards=3)
    with pytest.raises(Conflict, match="Table 22 is taken by B v C"):
        night.do(running.move_to_table, pairing=night.pairing("A-D"), table=22)
    night.do(running.move_to_table, pairing=night.pairing("A-D"), table=23)
    assert [pairing.table for pairing in night.ready()] == [23, 22]


def test_computers_play_every_stage_online(club):
    night = club.open("round-robin", venue="online", variant="hypergammon", match_points="1")
    night.do(stage_setup.add_stage, format="single-elimination", **playoff("1-2", match_points="1"))
    night.do(entries.add_bots, level="easy", number=3)
    night.do(running.start)
    club.clock.advance()
    assert (night.status, len(night.listed("finished", variant="hypergammon"))) == ("finished", 4)


@pytest.mark.parametrize("format", ["double-elimination", "swiss", "round-robin"])
def test_a_large_change_that_is_cut_off_is_finished_by_the_next_deadline(club, monkeypatch, format):
    monkeypatch.setattr(advancing, "LARGE_FIELD", 4)
    night = club.open(format, 9)
    with monkeypatch.context() as crash:
        crash.setattr("tourney.events.rooms.tables.follow_event", lambda batches: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            night.do(running.start)
    assert (night.event.is_catching_up, night.event.pairings.exclude(table=None).count()) == (True, 0)
    club.clock.advance(15)
    assert not night.event.is_catching_up
    assert night.ready() and all(pairing.table for pairing in night.ready())
    night.play_out()
    assert night.status == "finished"
