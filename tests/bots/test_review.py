import json

import pytest

from bots.grades import grade, skill_level
from bots.network import ROLL_ODDS, ROLLS
from bots.players import get_bot
from bots.review import ILLEGAL_PLAY, check_review, quick_review, review_match
from games.engine import Action, Board, Illegal, Kind, Rules, all_variants, get_variant, replay
from tools.referees.games import play_match

STANDARD = get_variant("standard")
BAD_START = [
    Action(Kind.ROLL, dice=(3, 1)),
    Action(Kind.PLAY, 0, steps=((6, 3), (3, 2))),
    Action(Kind.DOUBLE, 1),
    Action(Kind.DROP, 0),
]


def history(rules, *levels):
    return list(play_match(rules, [get_bot(level, rules.variant) for level in levels], "1"))


def test_each_kind_of_error_is_found_with_the_better_choice():
    play, double, drop = review_match(Rules(STANDARD, 7), BAD_START)["decisions"]
    assert (play["index"], play["seat"], play["chosen"], play["better"]) == (1, 0, "6/2", "8/5 6/5")
    assert sorted(play["better_steps"]) == [[6, 5], [8, 5]]
    assert play["luck"] > 0.1 and play["error"] > 0.2 and play["chance"] < 0.5
    assert (double["seat"], double["kind"], double["better"]) == (1, "double", "no double")
    assert (drop["seat"], drop["kind"], drop["better"]) == (0, "take", "take")
    assert drop["chance"] == pytest.approx(0.44, abs=0.01)


def test_hard_finds_no_fault_with_itself_and_some_with_easy():
    rules = Rules(get_variant("hypergammon"), 5)
    matches, actions = zip(*history(rules, "hard", "easy"), strict=True)
    calls = []
    review = quick_review(rules, actions, lambda done, total: calls.append((done, total)))
    hard, easy = review["seats"]
    assert hard["error_rate"] == 0 < easy["error_rate"]
    assert calls == [(done + 1, len(actions)) for done in range(len(actions))]
    assert all(matches[each["index"]].actor == each["seat"] for each in review["decisions"])


def test_expert_judges_again_what_would_be_marked_and_nothing_else():
    rules = Rules(get_variant("hypergammon"), 3)
    actions = [action for _, action in history(rules, "easy", "easy")][:40]
    quick = quick_review(rules, actions)
    checked = check_review(rules, actions, quick)
    assert (quick["checked"], checked["checked"]) == (False, True)
    pairs = list(zip(quick["decisions"], checked["decisions"], strict=True))
    assert all((first["error"] != second["error"]) == bool(grade(first["error"])) for first, second in pairs)
    assert all(
        (first["index"], first["luck"]) == (second["index"], second["luck"]) for first, second in pairs
    )
    assert quick["seats"] != checked["seats"]
    begun = check_review(rules, actions, quick, most=1)
    assert not begun["checked"] and sum("checked" in each for each in begun["decisions"]) == 1
    assert check_review(rules, actions, begun) == checked


def test_a_right_play_that_was_called_a_blunder_is_cleared():
    actions = [BAD_START[0], Action(Kind.PLAY, 0, steps=((8, 5), (6, 5)))]
    quick = quick_review(Rules(STANDARD, 7), actions)
    quick["decisions"][0].update(error=0.1, better="24/20", better_steps=[[24, 20]])
    checked = check_review(Rules(STANDARD, 7), actions, quick)
    assert [checked["decisions"][0][name] for name in ("error", "better", "better_steps")] == [0, None, []]


def test_figures_have_their_words():
    assert [grade(error) for error in (0.0199, 0.02, 0.04, 0.0799, 0.08)] == [
        None,
        "doubtful",
        "error",
        "error",
        "blunder",
    ]
    assert [skill_level(rate, 30) for rate in (0, 4.9, 12, 122.1)] == [
        "supernatural",
        "world class",
        "intermediate",
        "beginner",
    ]
    assert skill_level(0, 3) is None


def test_luck_averages_nothing_over_all_rolls():
    rules = Rules(get_variant("hypergammon"), 1)
    opening = [Action(Kind.ROLL, dice=(2, 1)), Action(Kind.PLAY, 0, steps=((24, 22), (23, 22)))]
    luck = []
    for dice in ROLLS:
        actions = [*opening, Action(Kind.ROLL, 1, dice)]
        actions.append(get_bot("easy", rules.variant).act(replay(rules, actions)))
        luck.append(quick_review(rules, actions)["seats"][1]["luck"])
    assert ROLL_ODDS @ luck == pytest.approx(0, abs=1e-3)
    assert min(luck) < -0.02 and max(luck) > 0.02


@pytest.mark.parametrize("variant", all_variants(), ids=repr)
def test_every_variant_can_be_reviewed_into_json(variant):
    rules = Rules(variant, variant.fixed_length or 0)
    review = review_match(rules, [action for _, action in history(rules, "easy", "easy")][:4])
    assert json.loads(json.dumps(review, allow_nan=False)) == review
    assert review["decisions"] and all(0 <= each["chance"] <= 1 for each in review["decisions"])


def test_a_variant_with_no_network_says_so(foreign_variant):
    assert "No network has been trained for Tag" in review_match(Rules(foreign_variant), [])["unavailable"]


def test_an_illegal_play_that_stood_in_a_transcript_is_charted_but_not_judged():
    both_points = Board.of({24: 2, 13: 5, 8: 2, 6: 2, 5: 2, 4: 2}, STANDARD.layout)
    actions = [BAD_START[0], Action(Kind.PLACE, 0, board=both_points), *BAD_START[2:]]
    review = review_match(Rules(STANDARD, 7, transcript=True), actions)
    placed = review["decisions"][0]
    assert (placed["chosen"], placed["forced"], placed["error"]) == (ILLEGAL_PLAY, True, 0)
    assert placed["luck"] > 0.1 and placed["chance"] > 0.5
    assert [each["kind"] for each in review["decisions"]] == ["play", "double", "take"]


def test_an_illegal_record_is_refused():
    with pytest.raises(Illegal):
        review_match(Rules(STANDARD, 1), BAD_START)
