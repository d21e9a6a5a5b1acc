import random
from collections import Counter

import pytest

from tools.benchmarks.coin_flips import rematches_before_finals
from tourney.formats import FORMATS, FormatError
from tourney.formats.knockout import Bracket, Recorded, State, seed_lines
from tourney.formats.values import Player, Presence

SINGLE, DOUBLE = FORMATS["single-elimination"], FORMATS["double-elimination"]


def bracket_of(knockout, players, results, **options):
    bracket = Bracket(players, results)
    knockout.play(bracket, seed_lines(len(players)), knockout.parse_points("3"), **options)
    return bracket


def play_out(knockout, field, decide, **options):
    players, results = [Player(number) for number in range(field)], {}
    while not (bracket := bracket_of(knockout, players, results, **options)).finished:
        for node, meeting in bracket.meetings.items():
            if meeting.state is State.READY:
                results[node] = Recorded(meeting.first, meeting.second, decide(meeting.first, meeting.second))
    return bracket.standings()


def test_top_seeds_are_kept_apart_and_get_the_byes():
    assert seed_lines(4) == [0, 3, 1, 2]
    assert seed_lines(6) == [0, None, 3, 4, 1, None, 2, 5]


def test_places_are_shared_and_skip():
    assert [row.place for row in play_out(SINGLE, 8, min)] == [1, 2, 3, 3, 5, 5, 5, 5]
    assert [row.place for row in play_out(SINGLE, 8, min, third_place=True)] == [1, 2, 3, 4, 5, 5, 5, 5]
    assert [row.place for row in play_out(DOUBLE, 8, min)] == [1, 2, 3, 4, 5, 5, 7, 7]


def test_a_double_forfeit_in_the_top_bracket_puts_nobody_out_with_one_loss():
    decisions = iter([None])
    standings = play_out(DOUBLE, 4, lambda a, b: next(decisions, min(a, b)))
    assert [row.losses for row in standings[1:]] == [2, 2, 2]


@pytest.mark.parametrize(
    ("key", "text", "points"),
    [
        ("single-elimination", "3-5", (3, 5)),
        ("single-elimination", " 7 ", (7, 7)),
        ("double-elimination", "3/2/3", (3, 2, 3)),
        ("swiss", "99", (99,)),
    ],
)
def test_match_points_are_read_in_the_leagues_notation(key, text, points):
    assert FORMATS[key].parse_points(text) == points


@pytest.mark.parametrize(
    ("key", "text"),
    [
        ("single-elimination", "3 to 5"),
        ("double-elimination", "3-5"),
        ("swiss", "0"),
        ("swiss", "100"),
        ("swiss", "-3"),
        ("swiss", "²"),
        ("twisted-sister", "3"),
    ],
)
def test_match_points_that_cannot_work_are_refused(key, text):
    with pytest.raises(FormatError, match="point"):
        FORMATS[key].parse_points(text)


def test_the_forecast_says_what_follows():
    assert SINGLE.forecast(13, None) == "4 rounds, 3 byes"


@pytest.mark.parametrize("field", [16, 32, 64])
def test_the_drop_order_puts_rematches_off(field):
    coin = random.Random(field)
    assert sum(rematches_before_finals(field, coin) for _ in range(400)) / 400 <= 0.9


@pytest.mark.parametrize("knockout", [SINGLE, DOUBLE], ids=lambda knockout: knockout.key)
@pytest.mark.parametrize("field", range(2, 71))
def test_any_knockout_survives_forfeits_withdrawals_and_corrections(knockout, field):
    rng = random.Random(field)
    players, results = [Player(number) for number in range(field)], {}
    lives = 1 if knockout is SINGLE else 2
    for _ in range(200):
        bracket = bracket_of(knockout, players, results)
        if bracket.finished:
            break
        settled = (State.DECIDED, State.BYE)
        results = {
            n: Recorded(m.first, m.second, m.winner)
            for n, m in bracket.meetings.items()
            if m.state in settled
        }
        ready = {node: m for node, m in bracket.meetings.items() if m.state is State.READY}
        seated = Counter(player for m in ready.values() for player in (m.first, m.second))
        assert set(seated.values()) == {1}
        assert all(players[player].active for player in seated)
        assert all(row.losses < lives for row in bracket.standings() if row.entrant in seated)
        for node, m in rng.sample(list(ready.items()), (len(ready) + 1) // 2):
            results[node] = Recorded(m.first, m.second, rng.choices((m.first, m.second, None), (9, 9, 1))[0])
        if rng.random() < 0.15:
            leaver = rng.randrange(field)
            players[leaver] = Player(leaver, rng.choice((Presence.WITHDRAWN, Presence.DISQUALIFIED)))
        if rng.random() < 0.1:
            node, old = rng.choice([item for item in results.items() if None not in item[1][:2]])
            results[node] = old._replace(winner=old.second if old.winner == old.first else old.first)
    assert bracket.finished
    standings = bracket.standings()
    assert sorted(row.entrant for row in standings) == list(range(field))
    places = [row.place for row in standings]
    best = 2 if len(bracket.exits) == field else 1  # Everybody may be out, after double forfeits.
    assert places == [max(places.index(p) + 1, sorted(set(places)).index(p) + best) for p in places]
    assert all(row.losses == lives for row in standings if row.place > 1 and players[row.entrant].active)
    disqualified = [row.place for row in standings if players[row.entrant].presence is Presence.DISQUALIFIED]
    assert set(disqualified) <= {field - len(disqualified) + 1}
