"""The layout of a knockout, and what each player is sure of, on plain values."""

import random
import runpy
from itertools import combinations

import pytest

from tests.support import ROOT
from tourney.formats import FORMATS, Player, Settings, StageState
from tourney.formats.draw_sheet import DrawSheet
from tourney.formats.sheet_layout import Size, lay_out
from tourney.formats.values import State, Status, StoredPairing
from tourney.formats.wiring import wiring_of

SINGLE, DOUBLE = FORMATS["single-elimination"], FORMATS["double-elimination"]
STEPLADDER = runpy.run_path(str(ROOT / "examples/stepladder/stepladder.py"))["Stepladder"]()
KNOCKOUTS = {
    "single": (SINGLE, Settings((3, 5))),
    "third place": (SINGLE, Settings((3, 5), third_place=True)),
    "double": (DOUBLE, Settings((3, 2, 3))),
    "stepladder": (STEPLADDER, Settings((3,))),
}


def played_out(kind, field, seed=0):
    """Yields the plan and its sheet, before each result and at the end."""
    (rules, settings), coin, pairings = KNOCKOUTS[kind], random.Random(seed), []
    players, lines = rules.draw([Player(n) for n in range(1, field + 1)], settings, {})
    while True:
        state = StageState(settings, players, pairings, lines, released=1)
        plan = rules.plan(state)
        yield plan, DrawSheet(plan.meetings, () if plan.finished else rules.rounds_ahead(state))
        if plan.finished:
            return
        node, meeting = coin.choice([item for item in plan.meetings.items() if item[1].state is State.READY])
        seats = meeting.first, meeting.second
        pairings.append(StoredPairing(1, node, *seats, coin.choice(seats), Status.FINISHED, 1))


@pytest.mark.parametrize("kind", KNOCKOUTS)
@pytest.mark.parametrize("field", [2, 3, 5, 13, 24, 33, 128])
@pytest.mark.parametrize("size", [Size(8, 4), Size(16, 8), Size(2, 2)])
def test_every_match_is_drawn_once_clear_of_the_others_and_wired_to_where_its_winner_plays(kind, field, size):
    rules, settings = KNOCKOUTS[kind]
    _, sheet = next(played_out(kind, field))
    parts = lay_out(sheet, rules, len(rules.seeds_by_line(field)), size)
    drawn = [node for part in parts for node in part.nodes]
    assert len(drawn) == len(set(drawn)) == rules.match_count(field, settings)[1]
    assert all(sheet.meetings[node].state in (State.READY, State.WAITING) for node in drawn)
    for part in parts:
        assert part.rows <= size.rows and len(part.columns) <= size.columns
        at = {(n, box.row + box.rows / 2): box for n, boxes in enumerate(part.columns) for box in boxes}
        for boxes in part.columns:
            assert all(above.row + above.rows <= below.row for above, below in combinations(boxes, 2))
        for (column, middle), box in at.items():
            if box.across:
                assert at[column + box.across, middle + box.down].node == sheet.onward[box.node, False]


@pytest.mark.parametrize("kind", KNOCKOUTS)
@pytest.mark.parametrize("field", [2, 3, 6, 13, 24])
def test_nobody_finishes_below_the_place_they_were_sure_of_and_whoever_is_out_finishes_in_it(kind, field):
    for seed in range(3):
        *under_way, (end, _) = played_out(kind, field, seed)
        final = {row.entrant: row.place for row in end.standings}
        for plan, sheet in under_way:
            assert {entrant for entrant, (_, is_in) in sheet.prospects.items() if is_in} == plan.still_in
            for entrant, (place, is_in) in sheet.prospects.items():
                assert final[entrant] <= place if is_in else final[entrant] == place


def test_a_bye_in_a_field_of_24_is_sure_of_ninth_place():
    _, sheet = next(played_out("single", 24))
    assert [sheet.prospects[seed].place for seed in (8, 9)] == [9, 17]


def test_a_consolation_is_fed_once_by_each_match_of_the_rounds_that_it_takes():
    main = wiring_of(SINGLE, 32, Settings((3, 5)))
    consolation = wiring_of(SINGLE.consolation(), 32, Settings((3, 5), losers="3"), main)
    assert sorted(main.numbers[node] for node in consolation.intake.values()) == list(range(1, 29))
    assert len(consolation.numbers) == 27
