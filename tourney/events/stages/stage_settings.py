"""A stage's settings: their defaults, and what cannot work."""

from django.core.exceptions import ValidationError
from django.db.models import Model

from barpoint.core.errors import Refusal
from games.engine import Variant, get_variant

from ...formats import FORMATS, get_format
from ...formats.consolation import FIRST_MATCH
from ...formats.prizes import parse_split
from ...formats.qualifying import parse_places
from ...models import Event, Stage
from ...models.fields import variant_with
from ...models.stages import TAKES_IN_WORDS
from ...roster import name_key, tidy
from .releases import one_point_variants

#: Those that only some formats take.
FORMAT_OPTIONS = (
    "rounds",
    "groups",
    "meetings",
    "lives",
    "third_place",
    "tie_breaks",
    "bye_filler",
    "variant_pool",
)
PLAY_SETTINGS = (
    *("format", "match_points", "variant", "house_rules", "cube", *FORMAT_OPTIONS),
    *("bux_per_win", "purse", "purse_split"),
)
INTAKE_SETTINGS = ("source", "takes", "places", "losers")
MAX_LOSERS_ROUND = 12


def holder_of(setting: str, event: Event) -> Event | Stage:
    """An event's settings of play are those of its first stage."""
    return event.first_stage if setting in PLAY_SETTINGS else event


def clean_fields(row: Model, *, exclude: list[str]) -> None:
    try:
        row.clean_fields(exclude=exclude)
    except ValidationError as error:
        raise Refusal(" ".join(f"{name}: {why[0]}" for name, why in error.message_dict.items())) from error


def default_points(format_key: str, variant_key: str) -> str:
    game = get_variant(variant_key)
    if game.fixed_length:
        return str(game.fixed_length)
    return FORMATS[format_key].points_example if game.uses_cube else "1"


def check_play(stage: Stage) -> None:
    """Fill in the defaults that depend on other settings, and refuse what cannot work."""
    event, rules = stage.event, get_format(stage.format)
    stage.name = tidy(stage.name)
    clean_fields(stage, exclude=["event", "source"])
    for option in FORMAT_OPTIONS:
        if getattr(stage, option) != getattr(Stage(), option) and option not in stage.get_format().options:
            takers = ", ".join(kind.name for kind in FORMATS.values() if option in kind.options)
            raise Refusal(f"{option} does not apply to {stage.get_format().name}, only to {takers}.")
    if "rounds" in rules.options and stage.rounds is None:
        raise Refusal(f"A {rules.name} needs its number of rounds.")
    if stage.bye_filler and not event.is_online:
        raise Refusal("A computer player can fill the bye only in an online event.")
    games = _games_played(stage)
    stage.match_points = "".join(stage.match_points.split()) or default_points(stage.format, stage.variant)
    for points in stage.points:
        check_length(stage, points)
    parse_split(stage.purse_split)
    if not rules.changes_variant and games[0].timed and event.timer == Event.Timer.CLOCK:
        raise Refusal(f"{games[0].name} runs from START to STOP, so it cannot have a match clock.")


def check_length(stage: Stage, points: int) -> None:
    stage.get_format().parse_points(str(points))
    for game in (*_games_played(stage), get_variant(stage.variant)):
        game.check_length(points)


def _games_played(stage: Stage) -> list[Variant]:
    if not stage.get_format().changes_variant:
        return [get_variant(stage.variant, **stage.house_rules)]
    stage.variant_pool = list(dict.fromkeys(stage.variant_pool))
    games = [variant_with(key, stage.house_rules) for key in stage.variant_pool or one_point_variants()]
    declared = {name for key in one_point_variants() for name in get_variant(key).house_rules}
    if unknown := set(stage.house_rules) - declared:
        raise Refusal(f"There is no house rule {min(unknown)!r}. Choose from: {', '.join(sorted(declared))}.")
    return games


def check_intake(stage: Stage, stages: list[Stage]) -> None:
    """Whether a later stage can take its players as it says. `stages` are all the event's, in order."""
    earlier = stages[: stages.index(stage)]
    source = next((other for other in earlier if other.pk == stage.source_id), None)
    if any(name_key(other.name) == name_key(stage.name) for other in earlier):
        raise Refusal(f"The event already has a stage called {stage.name}.")
    if source is None:
        itself = stage.pk is not None and stage.source_id == stage.pk
        raise Refusal(
            "A stage cannot feed itself."
            if itself
            else "A stage's source must be an earlier stage of its event."
        )
    if not stage.takes:
        raise Refusal(f"Say who the stage takes: {', '.join(TAKES_IN_WORDS)}.")
    for setting in ("places", "losers"):
        if getattr(stage, setting) and stage.takes != setting:
            raise Refusal(f"{setting} applies only to a stage that takes {setting}.")
    rivals = [other for other in earlier if (other.source_id, other.takes) == (stage.source_id, stage.takes)]
    if stage.takes == Stage.Takes.PLACES:
        places = parse_places(stage.places)
        stage.places = str(places)
        for other in rivals:
            theirs = parse_places(other.places)
            if places.first <= theirs.last and theirs.first <= places.last:
                raise Refusal(f"{other.name} already takes places {theirs} of {source.name}.")
    elif stage.takes == Stage.Takes.LOSERS:
        _check_consolation(stage, source, rivals)


def _check_consolation(stage: Stage, source: Stage, rivals: list[Stage]) -> None:
    able = " or ".join(kind.name.lower() for kind in FORMATS.values() if kind.consolation())
    if source.get_format().consolation() is None:
        raise Refusal(f"Only the losers of a {able} can drop into another stage, and {source.name} is none.")
    if stage.format != source.format:
        raise Refusal(f"A stage that takes losers as they lose must be a {able}.")
    if rivals:
        raise Refusal(f"{rivals[0].name} already takes the losers of {source.name}.")
    if stage.losers not in ("", FIRST_MATCH, *map(str, range(1, MAX_LOSERS_ROUND + 1))):
        raise Refusal(
            f'losers is "{FIRST_MATCH}", or the last round whose losers enter, from 1 to {MAX_LOSERS_ROUND}.'
        )
