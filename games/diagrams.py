"""A variant's examples, as the rules pages show them."""

from dataclasses import replace

from . import engine
from .codec import Json
from .live.snapshot import position

PLAYS_LISTED = 4


def diagrams(variant: engine.Variant) -> list[Json]:
    new = engine.Match.new(engine.Rules(variant, variant.fixed_length or 0))
    shown: list[Json] = []
    for caption, board, dice, state in (engine.Example("The start.", variant.start), *variant.examples):
        game = replace(new, board=board, dice=dice, state=variant.initial_state if state is None else state)
        plays = sorted(game.legal_plays(), key=lambda play: play.result is None)
        shown.append(
            {
                "caption": caption,
                "drawing": {"position": position(game), "arrows": plays[0].steps if plays else []},
                "plays": plays[:PLAYS_LISTED],
                "more": max(len(plays) - PLAYS_LISTED, 0),
            }
        )
    return shown
