"""Seeded games and matches between computer players."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile, repeat
from typing import NamedTuple, Protocol

from bots.bot import Bot
from bots.positions import points_won
from games.engine import Action, Board, Dice, Kind, Match, Play, Result, Rules, State, Variant, apply

TURNS_UNTIL_STOP = 120  # sixty each


class PlayChooser(Protocol):
    def choose_play(self, board: Board, dice: Dice, state: State = None) -> Play | None: ...


class Turn(NamedTuple):
    board: Board
    dice: Dice
    state: State
    points: int
    """What this turn won for the first player: negative for a loss, and 0 in all turns but the last."""


def throw(rng: random.Random) -> Dice:
    first, second = divmod(rng.randrange(36), 6)
    return first + 1, second + 1


def dice_of(seed: str) -> Iterator[Dice]:
    """A game's rolls, of which the first is no double."""
    return dropwhile(lambda dice: dice[0] == dice[1], map(throw, repeat(random.Random(seed))))


def play_game(variant: Variant, players: Sequence[PlayChooser], seed: str) -> Iterator[Turn]:
    """One cubeless game, which `players[0]` opens. The seed decides the dice."""
    board, state = variant.start, variant.initial_state
    for number, dice in enumerate(dice_of(seed)):
        state = variant.after_roll(state, dice)
        play = players[number % 2].choose_play(board, dice, state) or Play(board, ())
        points = points_won(variant, play) if play.verdict else 0
        stopped = variant.timed and number + 1 >= TURNS_UNTIL_STOP
        if stopped and not points and (verdict := variant.judge_stop(play.board)):
            points = 1 if verdict.result is Result.WIN else -1
        yield Turn(board, dice, state, -points if number % 2 else points)
        if points:
            return
        board = play.board.flipped()


def play_match(rules: Rules, bots: Sequence[Bot], seed: str) -> Iterator[tuple[Match, Action]]:
    """Each action of a match, with the match as it stood before."""
    rng = random.Random(seed)
    match, turns = Match.new(rules), 0
    while match.winner is None:
        if rules.variant.timed and turns >= TURNS_UNTIL_STOP and not match.stopped:
            action = Action(Kind.STOP)
        else:
            action = bots[match.actor or 0].act(match)
        if action.kind is Kind.ROLL:
            action = replace(action, dice=throw(rng))
        turns += action.kind is Kind.PLAY
        yield match, action
        match = apply(match, action)
