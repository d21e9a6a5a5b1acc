import json
from collections import Counter

import pytest

from games.engine import Action, Board, Illegal, Kind, Malformed, all_variants, apply, get_variant
from games.engine.dice import commitment
from games.engine.dice import roll as throw
from tests.support import case_path
from tests.support.play import position, roll

STANDARD = get_variant("standard")
FAR = {1: 15}


def test_every_outside_case():
    cases = [json.loads(line) for line in case_path("plays.jsonl").read_text().splitlines()]
    assert {case["variant"] for case in cases} <= {variant.key for variant in all_variants()}
    assert len(cases) > 100
    for case in cases:
        variant = get_variant(case["variant"], **case["house"])
        found = variant.legal_plays(Board.from_position_id(case["position"]), tuple(case["dice"]))
        assert len(found) == len(case["plays"]), case
        assert {play.board.position_id: play.result for play in found} == case["plays"], case


def test_the_start_has_its_published_id_and_pips():
    assert STANDARD.start.position_id == "4HPwATDgc/ABMA"
    assert Board.from_position_id("4HPwATDgc/ABMA") == STANDARD.start
    assert STANDARD.start.pips == (167, 167)


@pytest.mark.parametrize("text", ["", "4HPwATDgc/ABM", "4HPwATDgc/ABM!", "//////////////"])
def test_a_bad_position_id_is_malformed(text):
    with pytest.raises(Malformed):
        Board.from_position_id(text)


@pytest.mark.parametrize("dice", [(0, 1), (7, 1), (1,), (1.0, 2)])
def test_bad_dice_are_malformed(dice):
    with pytest.raises(Malformed, match="from 1 to 6"):
        STANDARD.legal_plays(STANDARD.start, dice)


@pytest.mark.parametrize(
    ("mine", "theirs", "dice", "expected"),
    [
        pytest.param({25: 1, 8: 1}, {6: 2}, (6, 1), ["bar/18", "bar/24 8/2"], id="enter first"),
        pytest.param({25: 1, 8: 2}, {6: 2, 1: 2}, (6, 1), [], id="shut out"),
        pytest.param({24: 1}, {12: 2}, (6, 5), ["24/18"], id="the larger of one"),
        pytest.param({24: 1}, {7: 1}, (6, 5), ["24/13", "24/18*/13"], id="hit in passing"),
        pytest.param({7: 1, 1: 1}, FAR, (6, 1), ["7/off"], id="all home at that step"),
        pytest.param({4: 1, 2: 2}, FAR, (6, 5), ["4/off 2/off"], id="a large die takes the highest"),
        pytest.param({13: 1}, {18: 2}, (2, 2), ["13/9"], id="as much of a double as fits"),
    ],
)
def test_ordinary_movement(mine, theirs, dice, expected):
    found = STANDARD.legal_plays(Board.of(mine, theirs), dice)
    assert sorted(map(str, found)) == expected


def test_any_order_of_steps_to_a_legal_result_is_accepted():
    match = roll(position(STANDARD.layout, STANDARD.layout), (3, 1))
    results = {
        apply(match, Action(Kind.PLAY, 0, steps=steps))
        for steps in [((24, 21), (21, 20)), ((24, 23), (23, 20))]
    }
    assert len(results) == 1


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ((), "as many dice"),
        (((24, 18),), "as many dice"),
        (((24, 19), (24, 18)), "closed"),
        (((20, 14), (14, 9)), "no checker there"),
        (((6, 0), (13, 8)), "all your checkers are home"),
        (((8, 13), (8, 2)), "towards home"),
        (((13, 7), (13, 7)), "No die that is left"),
    ],
)
def test_an_illegal_play_names_its_cause(steps, cause):
    match = roll(position(STANDARD.layout, STANDARD.layout), (6, 5))
    with pytest.raises(Illegal, match=cause):
        apply(match, Action(Kind.PLAY, 0, steps=steps))


def test_dice_are_uniform():
    counts = Counter(throw("seed", ["a", "b"], number) for number in range(72_000))
    chi_square = sum((count - 2000) ** 2 / 2000 for count in counts.values())
    assert len(counts) == 36
    assert 14.7 < chi_square < 66.6  # The 0.1% tails at 35 degrees of freedom.


def test_dice_depend_on_the_seed_and_on_both_values():
    inputs = [("s", ["a", "b"]), ("t", ["a", "b"]), ("s", ["x", "b"]), ("s", ["a", "x"])]
    assert len({tuple(throw(*given, number) for number in range(20)) for given in inputs}) == 4
    assert commitment("abc").startswith("ba7816bf8f01cfea")  # The SHA-256 test vector.
