"""What our players give away, as GNU Backgammon's 2-ply sees it. All are asked about the same positions."""

import random
from collections.abc import Iterator
from itertools import count, islice, pairwise

from tqdm import tqdm

from bots.players import LEVELS, get_bot
from games.engine import Kind, Rules, get_variant

from . import gnubg
from .duel import PLAYERS, get_player
from .figures import Estimate
from .games import Turn, play_game, play_match

STANDARD = get_variant("standard")
SAMPLED = 0.2  # of a game's turns, since neighbouring positions tend to share their mistakes
# The referee weighs every player's choice, and its own first few that are this close at a glance.
RIVALS, RIVAL_MARGIN = 4, 0.05


def unforced_turns(seed: int) -> Iterator[Turn]:
    players = [get_player(name, STANDARD) for name in ("normal", "gnubg")]
    rng = random.Random(seed)
    for game in count():
        for turn in play_game(STANDARD, players[:: 1 if game % 2 else -1], f"{seed}:{game}"):
            if rng.random() < SAMPLED and len(STANDARD.legal_plays(turn.board, turn.dice)) > 1:
                yield turn


def judge_plays(plays: int, seed: int) -> dict[str, Estimate]:
    """Cubeless points given up per unforced play, in games of Normal against GNU Backgammon."""
    players = {name: get_player(name, STANDARD) for name in PLAYERS}
    losses: dict[str, list[float]] = {name: [] for name in players}
    for board, dice, *_ in tqdm(islice(unforced_turns(seed), plays), total=plays, disable=None):
        glance = {play: gnubg.equity(play, 0) for play in STANDARD.legal_plays(board, dice)}
        ranked = sorted(glance, key=glance.__getitem__, reverse=True)[:RIVALS]
        chosen = {name: player.choose_play(board, dice) or ranked[0] for name, player in players.items()}
        weighed = {play for play in ranked if glance[play] >= glance[ranked[0]] - RIVAL_MARGIN}
        weighed.update(chosen.values())
        equities = {play: gnubg.equity(play, 2 if len(weighed) > 1 else 0) for play in weighed}
        for name, play in chosen.items():
            losses[name].append(max(equities.values()) - equities[play])
    return {name: Estimate.of(samples) for name, samples in losses.items()}


def judge_cube(matches: int, seed: int) -> tuple[int, dict[str, Estimate]]:
    """How many cube decisions arose in 7-point matches of Normal against Easy, and points lost a match."""
    bots = {level: get_bot(level, STANDARD) for level in LEVELS}
    losses: dict[str, list[float]] = {level: [] for level in bots}
    decisions = 0
    for number in tqdm(range(matches), disable=None):
        history = play_match(Rules(STANDARD, 7), (bots["normal"], bots["easy"]), f"{seed}:{number}")
        chances = [
            (match, after if Kind.DROP in after.choices else None)
            for (match, _), (after, _) in pairwise(history)
            if Kind.DOUBLE in match.choices
        ]
        judged = gnubg.cube_values([match for match, _ in chances])
        decisions += len(chances) + sum(doubled is not None for _, doubled in chances)
        for level, bot in bots.items():
            loss = 0.0
            for (match, doubled), cube in zip(chances, judged, strict=True):
                loss += cube.error(bot.act(match).kind)
                loss += cube.error(bot.act(doubled).kind) if doubled else 0
            losses[level].append(loss)
    return decisions, {level: Estimate.of(samples) for level, samples in losses.items()}
