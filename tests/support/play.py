"""Matches on the bare engine: scripted, or played at random."""

import random
from dataclasses import replace

from games.engine import Action, Board, Kind, Match, Phase, Rules, apply, get_variant


def position(mine, theirs, variant="standard", length=None, **fields):
    """A match in which seat 0 is about to roll. House rules follow the key: "pipeline block=any-prime"."""
    key, *house = variant.split()
    chosen = get_variant(key, **dict(rule.split("=") for rule in house))
    rules = Rules(chosen, (chosen.fixed_length or 0) if length is None else length)
    return replace(Match.new(rules), **{"board": Board.of(mine, theirs), "phase": Phase.ROLL} | fields)


def roll(match, dice):
    return apply(match, Action(Kind.ROLL, match.actor, dice))


def turn(match, dice, text=None):
    """Roll and make the play with this notation, or else the first legal one."""
    match = roll(match, dice)
    plays = [play for play in match.legal_plays() if text in (None, str(play))]
    assert plays or text is None, f"{text} is not among {[str(play) for play in match.legal_plays()]}"
    return apply(match, Action.play(match.turn, plays[0].steps if plays else ()))


def do(match, kind, **fields):
    return apply(match, Action(kind, match.actor, **fields))


def random_action(match, rng):
    if match.resign_levels and rng.random() < 0.002:
        return Action(Kind.RESIGN, match.actor, level=rng.choice(match.resign_levels))
    rare = 0.03 if Kind.DOUBLE in match.choices else 0.3
    kind = match.choices[-1 if rng.random() < rare else 0]
    if kind is Kind.PLAY:
        plays = match.legal_plays()
        return Action.play(match.turn, rng.choice(plays).steps if plays else ())
    return Action(kind, match.actor, (rng.randint(1, 6), rng.randint(1, 6)) if kind is Kind.ROLL else None)


def random_match(rules, seed):
    """Each action, with the match before and after it. A timed game gets STOP after 60 turns."""
    rng, match, count = random.Random(seed), Match.new(rules), 0
    while match.phase is not Phase.OVER:
        count += 1
        assert count < 50_000, "the match does not end"
        action = Action(Kind.STOP) if rules.variant.timed and count == 120 else random_action(match, rng)
        before, match = match, apply(match, action)
        yield before, action, match
