import random
from collections import Counter

import pytest

from tourney.formats import FORMATS
from tourney.formats.swiss import ReleasedPairing, Scoreboard
from tourney.formats.swiss_pairing import best_matching, bye_candidates, pair_round
from tourney.formats.twisted_sister import variants_on_offer
from tourney.formats.values import Player, Presence

SWISS, TRUE_SWISS = FORMATS["swiss"], FORMATS["true-swiss"]


def board_after(names, *rounds, out=None):
    """Each round is written "A>D B>E C", where a lone letter has the bye."""
    players = [Player(ord(name), (out or {}).get(name, Presence.ACTIVE)) for name in names]
    results = [
        ReleasedPairing(number, ord(game[0]), ord(game[2]) if len(game) > 1 else None, ord(game[0]))
        for number, games in enumerate(rounds, start=1)
        for game in games.split()
    ]
    return Scoreboard(players, results)


def written(draw):
    return {"-".join(sorted(map(chr, pair))) for pair in draw.pairs}


def places(standings):
    return {chr(row.entrant): row.place for row in standings}


def test_round_one_is_top_half_against_bottom_half_and_the_last_seed_has_the_bye():
    draw = SWISS.pair(board_after("ABCDEFG"))
    assert (written(draw), chr(draw.bye)) == ({"A-D", "B-E", "C-F"}, "G")


def test_the_odd_undefeated_player_plays_down():
    assert written(SWISS.pair(board_after("ABCDEF", "A>D B>E C>F"))) == {"A-B", "C-D", "E-F"}


def test_a_rematch_is_avoided_by_crossing_score_groups():
    assert written(SWISS.pair(board_after("ABCDEF", "A>D B>E C>F", "A>B C>D E>F"))) == {"A-C", "B-F", "D-E"}


def test_an_unavoidable_rematch_is_played_and_is_the_only_one():
    board = board_after("ABCDEF", "A>D B>E C>F", "A>E B>F C>D", "A>F B>D C>E")
    pairs = TRUE_SWISS.pair(board).pairs
    assert (len(pairs), sum(b in board.cards[a].met for a, b in pairs)) == (3, 1)


def test_the_last_two_undefeated_meet_even_if_only_they_have_had_no_bye():
    board = board_after("ABCDE", "A>D B>E C", "A>C B>D E", out=dict.fromkeys("DE", Presence.WITHDRAWN))
    draw = SWISS.pair(board)
    assert (written(draw), chr(draw.bye)) == ({"A-B"}, "C")


def test_a_missed_round_is_no_win_and_ends_being_undefeated():
    board = board_after("ABCDE", "A>C B>D")
    assert board.undefeated() == {ord("A"), ord("B")}
    assert board.cards[ord("E")].wins == 0


def test_the_last_undefeated_player_wins_alone_ahead_of_one_who_withdrew():
    board = board_after("ABCD", "A>C B>D", out={"B": Presence.WITHDRAWN, "C": Presence.DISQUALIFIED})
    assert SWISS.is_over(board, None)
    assert places(SWISS.standings(board)) == {"A": 1, "B": 2, "D": 3, "C": 4}


def test_ties_are_shared_unless_broken_by_buchholz_then_head_to_head():
    board = board_after("ABCD", "A>B C>D", "A>C B>D", "D>A B>C")
    assert places(TRUE_SWISS.standings(board)) == {"A": 1, "B": 1, "C": 3, "D": 3}
    assert places(TRUE_SWISS.standings(board, tie_breaks=True)) == {"A": 1, "B": 2, "C": 3, "D": 4}
    board = board_after("ABCDEF", "A>D B>E C>F", "A>B C>D E>F")
    broken = TRUE_SWISS.standings(board, tie_breaks=True)
    assert [(chr(row.entrant), row.buchholz) for row in broken[:4]] == [
        ("A", 1),
        ("C", 0),
        ("B", 3),
        ("E", 1),
    ]


def test_when_the_variants_run_out_the_one_used_longest_ago_returns():
    assert variants_on_offer("abc", "b") == ["a", "c"]
    assert variants_on_offer("abc", "bca") == ["b"]
    assert variants_on_offer("abc", "bcab") == ["c"]


def matchings(players):
    if not players:
        yield []
    for i in range(1, len(players)):
        for rest in matchings(players[1:i] + players[i + 1 :]):
            yield [(players[0], players[i]), *rest]


def penalties(pairs, bye, contenders):
    """The rules' order of priority, written out apart from the pairing's own weights."""
    lowest_first = contenders[::-1]
    gaps = [abs(a.wins - b.wins) for a, b in pairs]
    return (
        -sum(a.undefeated and b.undefeated for a, b in pairs),
        bye.byes if bye else 0,
        sum(b.id in a.met for a, b in pairs),
        lowest_first.index(bye) if bye else 0,
        sum(gaps),
        sum(gap * gap for gap in gaps),
        sum(
            max(pair, key=lambda c: c.wins).played_down for pair, gap in zip(pairs, gaps, strict=True) if gap
        ),
    )


def random_rounds(swiss, field, rounds, rng):
    """The contenders before each round of an event with double forfeits and withdrawals."""
    players, results = [Player(number) for number in range(field)], []
    while not swiss.is_over(board := Scoreboard(players, results), rounds):
        contenders = swiss.contenders(board)
        draw = pair_round(contenders)
        by_id = {contender.id: contender for contender in contenders}
        assert Counter([*(p for pair in draw.pairs for p in pair), *({draw.bye} - {None})]) == Counter(
            list(by_id)
        )
        yield (
            contenders,
            penalties([(by_id[a], by_id[b]) for a, b in draw.pairs], by_id.get(draw.bye), contenders),
        )
        for a, b in draw.pairs:
            results.append(ReleasedPairing(board.rounds + 1, a, b, rng.choices((a, b, None), (10, 10, 1))[0]))
        if draw.bye is not None:
            results.append(ReleasedPairing(board.rounds + 1, draw.bye, None, draw.bye))
        if rng.random() < 0.2:
            leaver = rng.randrange(field)
            players[leaver] = Player(leaver, Presence.WITHDRAWN)


@pytest.mark.parametrize("swiss", [SWISS, TRUE_SWISS], ids=lambda swiss: swiss.key)
@pytest.mark.parametrize("field", range(2, 10))
def test_pairing_is_as_good_as_brute_force(swiss, field):
    for seed in range(8):
        for contenders, found in random_rounds(swiss, field, field + 1, random.Random(seed)):
            byes = contenders if len(contenders) % 2 else [None]
            best = min(
                penalties(pairs, bye, contenders)
                for bye in byes
                for pairs in matchings([c for c in contenders if c is not bye])
            )
            assert found == best


@pytest.mark.parametrize(("swiss", "field"), [(SWISS, 131), (TRUE_SWISS, 70), (TRUE_SWISS, 101)])
def test_keeping_planned_pairs_loses_nothing_against_the_complete_graph(swiss, field):
    for seed in range(3):
        for contenders, found in random_rounds(swiss, field, 14, random.Random(seed)):
            assert found == penalties(*best_matching(contenders, bye_candidates(contenders)), contenders)


@pytest.mark.parametrize("swiss", [SWISS, TRUE_SWISS], ids=lambda swiss: swiss.key)
def test_any_swiss_survives_forfeits_withdrawals_and_corrections(swiss):
    for field in range(2, 71):
        rng = random.Random(field)
        players, results = [Player(number) for number in range(field)], []
        while not swiss.is_over(board := Scoreboard(players, results), 4):
            assert board.rounds < 12, "The event does not end."
            draw, number = swiss.pair(board), board.rounds + 1
            seated = [player for pair in draw.pairs for player in pair] + [*{draw.bye} - {None}]
            assert sorted(seated) == [player.id for player in players if player.active]
            results += [
                ReleasedPairing(number, a, b, rng.choices((a, b, None), (9, 9, 1))[0]) for a, b in draw.pairs
            ]
            results += [ReleasedPairing(number, bye, None, bye) for bye in {draw.bye} - {None}]
            if rng.random() < 0.3:
                leaver = rng.randrange(field)
                players[leaver] = Player(leaver, rng.choice((Presence.WITHDRAWN, Presence.DISQUALIFIED)))
            if (old := results[index := rng.randrange(len(results))]).second is not None:
                results[index] = old._replace(winner=rng.choice((old.first, old.second)))
        wins = Counter(result.winner for result in results)
        played = Counter(player for result in results for player in (result.first, result.second))
        rows = swiss.standings(board)
        assert [(row.wins, row.losses) for row in rows] == [
            (wins[row.entrant], played[row.entrant] - wins[row.entrant]) for row in rows
        ]
        assert all(row.place == 1 + sum(other.place < row.place for other in rows) for row in rows)
        order = [(players[row.entrant].presence is Presence.DISQUALIFIED, row.place) for row in rows]
        placed = [row.wins for row, (disqualified, _) in zip(rows, order, strict=True) if not disqualified]
        assert (len(rows), order, placed) == (field, sorted(order), sorted(placed, reverse=True))
