import pytest

from games import codec
from games.engine import Kind, Rules, all_variants, get_variant, replay
from games.engine.plays import ordinary_plays
from games.engine.turn import find_play, turn_graph
from tests.support.play import random_match

VARIANTS = [
    *all_variants(),
    get_variant("pipeline", block="any-prime"),
    get_variant("flatline", checkers="one-or-two"),
    get_variant("last-man-moves", split="always"),
]


def rules_for(variant):
    return Rules(variant, variant.fixed_length or 3)


@pytest.mark.parametrize("variant", VARIANTS, ids=repr)
def test_random_matches(variant):
    """They end, keep their checkers, play only ordinary plays, replay from the log and survive storage."""
    rules = rules_for(variant)
    for seed in range(3):
        actions = []
        for before, action, after in random_match(rules, seed):
            actions.append(action)
            if action.kind is not Kind.PLAY:
                continue
            borne_off = sum(target == 0 for _, target in action.steps)
            assert sum(after.board_for(action.seat).mine) == sum(before.board.mine) - borne_off
            assert sum(after.board_for(action.seat).theirs) == sum(before.board.theirs)
            ordinary = {play.board for play in ordinary_plays(before.board, before.dice)}
            legal = {play.board for play in before.legal_plays()}
            assert legal <= ordinary
            assert bool(legal) == bool(ordinary)
            assert codec.state_from_json(rules, codec.state_to_json(before)) == before
        assert after.score[after.winner] >= rules.length
        assert replay(rules, actions) == after


@pytest.mark.parametrize("variant", VARIANTS, ids=repr)
def test_the_steps_on_offer_lead_to_exactly_the_legal_plays(variant):
    turns = [before for before, _, _ in random_match(rules_for(variant), 7) if before.choices == (Kind.PLAY,)]
    for match in turns[:120]:
        nodes = turn_graph(variant, match.board, match.dice, match.state)
        routes = {0: ()}
        for index, node in enumerate(nodes):
            for step, following in node.steps.items():
                routes[following] = (*routes[index], step[:2])
        ends = {find_play(match, routes[index]).board for index, node in enumerate(nodes) if not node.steps}
        assert ends == {play.board for play in match.legal_plays()}
