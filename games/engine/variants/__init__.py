"""The list of variants: our own, and those that other packages add through an entry point."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import entry_points

from ..errors import UnknownVariant
from ..variant import Variant
from .anti_gammon import AntiGammon
from .flatline import Flatline
from .hypergammon import Hypergammon
from .last_man_moves import LastManMoves
from .longgammon import LongGammon
from .nackgammon import Nackgammon
from .ninety_nine_cube import NinetyNineCube
from .no_hit_no_bear_off import NoHitNoBearOff
from .no_hitter import NoHitter
from .pipeline import Pipeline
from .standard import Standard
from .twister import Twister

ENTRY_POINT_GROUP = "barpoint.variants"

BUILT_IN: tuple[type[Variant], ...] = (
    Standard,
    NoHitter,
    NoHitNoBearOff,
    Twister,
    AntiGammon,
    NinetyNineCube,
    Pipeline,
    Flatline,
    LastManMoves,
    Nackgammon,
    Hypergammon,
    LongGammon,
)


@cache
def variant_classes() -> Mapping[str, type[Variant]]:
    classes = {variant.key: variant for variant in BUILT_IN}
    for entry_point in entry_points(group=ENTRY_POINT_GROUP):
        variant = entry_point.load()
        if not (isinstance(variant, type) and issubclass(variant, Variant)):
            raise TypeError(f"Entry point {entry_point.value} is not a Variant subclass.")
        if classes.setdefault(variant.key, variant) is not variant:
            raise TypeError(f"Entry point {entry_point.value} reuses the variant key {variant.key!r}.")
    return classes


def get_variant(key: str, /, **house: str) -> Variant:
    classes = variant_classes()
    if key not in classes:
        raise UnknownVariant(f"There is no variant {key!r}. Choose from: {', '.join(classes)}.")
    return classes[key](**house)


def all_variants() -> list[Variant]:
    """Every variant, with its default house rules."""
    return [variant() for variant in variant_classes().values()]
