"""Round robin, consolations, qualifying and elimination Swiss, as pure functions."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations, product

import pytest

from tools.benchmarks.coin_flips import first_stage, later_stage, play_out
from tourney.formats import FORMATS, Player, Settings, StageState
from tourney.formats.knockout import seed_lines
from tourney.formats.outline import match_range
from tourney.formats.separation import keep_groups_apart
from tourney.formats.stages import Takes
from tourney.formats.values import Origin

KNOCKOUT = FORMATS["single-elimination"]


def played(stage):
    return [pairing for pairing in stage.record.state.pairings if pairing.status == "finished"]


def main_and_consolation(size, losers, coin):
    later = later_stage(2, KNOCKOUT.consolation(), Takes.LOSERS, Settings((3, 3), losers=losers))
    stages = [first_stage(KNOCKOUT, size, Settings((3, 3))), later]
    return stages, *play_out(stages, coin).values()


@pytest.mark.parametrize(("size", "meetings", "matches"), [(6, 1, 15), (7, 2, 42), (2, 2, 2), (64, 1, 2016)])
def test_in_a_round_robin_each_pair_meets_and_nobody_plays_twice_in_a_round(size, meetings, matches):
    rules, settings = FORMATS["round-robin"], Settings(meetings=meetings)
    draw = rules.draw([Player(n) for n in range(size)], settings, {})
    fixtures = rules.plan(StageState(settings, draw.players, lines=draw.lines)).meetings
    assert len(fixtures) == matches == rules.match_count(size, settings)[0]
    assert set(Counter(frozenset(m[1:3]) for m in fixtures.values()).values()) == {meetings}
    assert set(Counter((node.round, seat) for node, m in fixtures.items() for seat in m[1:3]).values()) == {1}


def test_groups_are_filled_in_a_snake():
    draw = FORMATS["round-robin"].draw([Player(n) for n in range(10)], Settings(groups=3), {})
    assert [player.group for player in draw.players] == [1, 2, 3, 3, 2, 1, 1, 2, 3, 3]


@pytest.mark.parametrize("size", range(3, 34))
def test_with_a_first_match_consolation_exactly_the_losers_of_a_first_match_enter(size):
    for seed in range(3):
        stages, main, consolation = main_and_consolation(size, "first-match", random.Random(seed))
        first_matches = {seat: pairing for pairing in reversed(played(main)) for seat in pairing.seats}
        losers = {seat for seat, pairing in first_matches.items() if pairing.winner != seat}
        assert {player.id for player in consolation.record.state.players} == losers
        fewest, most = match_range(stages, size)
        assert fewest <= len(played(main) + played(consolation)) <= most
        if size >= 4:
            assert min(Counter(s for f in played(main) + played(consolation) for s in f.seats).values()) >= 2


def test_the_forecast_of_24_with_a_consolation():
    assert match_range(main_and_consolation(24, "first-match", random.Random(0))[0], 24) == (30, 38)


def test_a_progressive_consolation_of_32_lets_later_losers_in_later():
    _, main, consolation = main_and_consolation(32, "3", random.Random(1))
    assert (len(consolation.record.state.players), len(played(consolation))) == (28, 27)
    lost_in = {seat: f.node.round for f in played(main) for seat in f.seats if seat != f.winner}
    entered_in = {
        seat: pairing.node.round for pairing in reversed(played(consolation)) for seat in pairing.seats
    }
    last = max(pairing.node.round for pairing in played(consolation))
    assert {(lost_in[seat], last + 1 - number) for seat, number in entered_in.items()} == {
        (1, 6),
        (2, 5),
        (3, 3),
    }


@pytest.mark.parametrize("size", [2, 3, 4, 5, 9, 24])
def test_by_default_everybody_but_the_finalists_enters_the_consolation(size):
    _, _, consolation = main_and_consolation(size, "", random.Random(size))
    assert (len(consolation.record.state.players), consolation.record.progress) == (size - 2, "finished")
    assert len(played(consolation)) == max(0, size - 3)


def test_a_progressive_consolation_puts_rematches_off():
    coin, rematches = random.Random(7), 0
    for _ in range(40):
        _, main, consolation = main_and_consolation(32, "", coin)
        met = {frozenset(pairing.seats) for pairing in played(main)}
        early = [pairing for pairing in played(consolation) if pairing.node.round <= 3]
        rematches += sum(frozenset(pairing.seats) in met for pairing in early)
    assert rematches == 0


def closeness(seeds, origins):
    """How many pairs of one group could meet in each round, earliest first."""
    lines = {seed: line for line, seed in enumerate(seeds) if seed is not None}
    pairs = [(a, b) for a, b in combinations(lines, 2) if origins[a].group == origins[b].group]
    rounds = Counter((lines[a] ^ lines[b]).bit_length() for a, b in pairs)
    return [rounds[number] for number in range(1, (len(seeds) - 1).bit_length())]


@pytest.mark.parametrize(("groups", "each"), [(2, 2), (3, 2), (4, 2), (5, 2), (2, 3), (3, 3), (2, 4), (4, 3)])
def test_players_of_one_group_meet_as_late_as_any_draw_allows(groups, each):
    seeds, coin = seed_lines(groups * each), random.Random(groups)
    for _ in range(3):
        origins = [Origin(place, g) for place in range(each) for g in coin.sample(range(groups), groups)]

        def rank(draw, line, origins=origins):
            return origins[draw[line]].place, draw[line ^ 1] is None

        tiers = {}
        for line, seed in enumerate(seeds):
            if seed is not None:
                tiers.setdefault(rank(seeds, line), []).append(line)
        best = None
        for orders in product(*(permutations(lines) for lines in tiers.values())):
            moved = dict(zip(sum(tiers.values(), []), sum(orders, ()), strict=True))  # noqa: RUF017
            found = closeness([seeds[moved.get(line, line)] for line in range(len(seeds))], origins)
            best = min(best or found, found)
        drawn = keep_groups_apart(seeds, origins)
        assert closeness(drawn, origins) == best
        assert all(rank(drawn, line) == tier for tier, lines in tiers.items() for line in lines)


@pytest.mark.parametrize(("size", "lives"), [(2, 2), (7, 3), (16, 2), (13, 5)])
def test_an_elimination_swiss_ends_with_one_player_who_has_a_life_left(size, lives):
    settings = Settings(lives=lives)
    (stage,) = play_out(
        [first_stage(FORMATS["elimination-swiss"], size, settings)], random.Random(size)
    ).values()
    champion, *rest = stage.plan.standings
    assert (champion.losses < lives, {row.losses for row in rest}) == (True, {lives})
    last_round = {seat: pairing.node.round for pairing in played(stage) for seat in pairing.seats}
    assert [last_round[row.entrant] for row in rest] == sorted(
        (last_round[r.entrant] for r in rest), reverse=True
    )


def test_lengths_are_counted_back_from_the_final():
    record = first_stage(KNOCKOUT, 16, replace(Settings(KNOCKOUT.parse_points("5-7-9")), third_place=True))
    (stage,) = play_out([record], random.Random(0)).values()
    lengths = {(KNOCKOUT.label(pairing.node, 16), pairing.points) for pairing in played(stage)}
    assert lengths == {
        ("Round 1", 5),
        ("Quarter-finals", 5),
        ("Semi-finals", 7),
        ("Third place", 7),
        ("Final", 9),
    }
