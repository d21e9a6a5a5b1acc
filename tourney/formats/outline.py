"""What follows from an event's stages and a number of players, before anything is drawn."""

from collections.abc import Sequence
from typing import NamedTuple

from .base import MIN_ENTRANTS, FormatError, count_of
from .stages import StageRecord, Takes


class Preset(NamedTuple):
    label: str
    #: The first stage's name, and the settings that the preset fixes for it.
    first: dict[str, object]
    #: What the first stage has where the director says nothing.
    suggests: dict[str, object]
    #: Each takes from the first.
    later: tuple[dict[str, object], ...]


_KNOCKOUT = {"format": "single-elimination"}
PRESETS = {
    "consolation": Preset(
        "Main and consolation",
        _KNOCKOUT | {"stage_name": "Main"},
        {},
        ({"name": "Consolation", "takes": "losers", "losers": "first-match", **_KNOCKOUT},),
    ),
    "last-chance": Preset(
        "Main, progressive consolation and last chance",
        _KNOCKOUT | {"stage_name": "Main"},
        {},
        (
            {"name": "Consolation", "takes": "losers", **_KNOCKOUT},
            {"name": "Last chance", "takes": "sign-up", **_KNOCKOUT},
        ),
    ),
    "groups": Preset(
        "Groups, then knockout",
        {"format": "round-robin", "stage_name": "Groups"},
        {"groups": 4},
        ({"name": "Playoff", "takes": "places", "places": "1-2", **_KNOCKOUT},),
    ),
    "swiss": Preset(
        "Swiss, then knockout",
        {"format": "true-swiss", "stage_name": "Swiss"},
        {"rounds": 4, "tie_breaks": True},
        ({"name": "Playoff", "takes": "places", "places": "1-4", **_KNOCKOUT},),
    ),
}


def fields(stages: Sequence[StageRecord], players: int) -> dict[int, tuple[int, int]]:
    """The fewest and the most players in each stage. A set-up that cannot work with so many is refused."""
    sizes: dict[int, tuple[int, int]] = {}
    by_id = {stage.id: stage for stage in stages}
    for stage in stages:
        settings = stage.state.settings
        if stage.source is None:
            sizes[stage.id] = players, players
        elif stage.takes is Takes.LOSERS:
            fewest, most = (
                stage.format.entrants_from(max(size, MIN_ENTRANTS), settings) for size in sizes[stage.source]
            )
            sizes[stage.id] = fewest[0], most[1]
        elif stage.places:
            groups, available = by_id[stage.source].state.settings.groups, sizes[stage.source][1]
            if stage.places.last * groups > available:
                each = f" of each of {groups} groups" if groups > 1 else ""
                raise FormatError(
                    f"Places {stage.places}{each} need {stage.places.last * groups:,} players, "
                    f"and there are only {available:,}."
                )
            sizes[stage.id] = stage.places.size * groups, stage.places.size * groups
        else:
            sizes[stage.id] = 0, max(0, players - len(stages) + 1)
        if stage.takes in (Takes.EVERYONE, Takes.PLACES) and sizes[stage.id][0] >= MIN_ENTRANTS:
            stage.format.check(sizes[stage.id][0], settings)
    return sizes


def match_range(stages: Sequence[StageRecord], players: int) -> tuple[int, int]:
    sizes = fields(stages, players)

    def total(end: int) -> int:
        played = ((stage, sizes[stage.id][end]) for stage in stages)
        return sum(
            s.format.match_count(size, s.state.settings)[end] for s, size in played if size >= MIN_ENTRANTS
        )

    return total(0), total(1)


def forecast(stages: Sequence[StageRecord], players: int) -> str:
    """Such as "24 players: 30 to 38 matches"."""
    fewest, most = match_range(stages, players)
    if len(stages) == 1:
        return f"{players:,} players: {stages[0].format.forecast_for(players, stages[0].state.settings)}"
    matches = count_of(most, "match", "matches")
    return f"{players:,} players: {matches if fewest == most else f'{fewest} to {matches}'}"
