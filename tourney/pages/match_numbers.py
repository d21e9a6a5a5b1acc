"""What matches are called: 1, 2, 3 in an event's first knockout, and C1, C2, C3 in its Consolation."""

from string import ascii_uppercase

from ..formats import Layout, Node
from ..formats.wiring import Wiring, wiring_of
from ..models import Event, Stage


def wiring(stage: Stage) -> Wiring | None:
    if stage.get_format().layout is not Layout.TREE:
        return None
    source = stage.event.stage(stage.source_id or 0) if stage.takes == Stage.Takes.LOSERS else None
    lines = (source or stage).lines
    return wiring_of(stage.get_format(), lines, stage.settings, source and wiring(source)) if lines else None


def prefixes(event: Event) -> dict[int, str]:
    """By stage: nothing for the first knockout, and for each other the first free letter of its name."""
    taken: dict[int, str] = {}
    for stage in event.stage_list:
        if stage.get_format().layout is Layout.TREE:
            letters = (letter for letter in stage.name.upper() + ascii_uppercase if letter.isalpha())
            taken[stage.pk] = next(letter for letter in ("", *letters) if letter not in taken.values())
    return taken


def match_number(stage: Stage, node: Node) -> str:
    """Nothing outside a knockout, or for a play-off, which no draw foresees."""
    shape = wiring(stage)
    if shape is None or node not in shape.numbers:
        return ""
    return f"{prefixes(stage.event)[stage.pk]}{shape.numbers[node]}"


def numbered(event: Event, text: str) -> tuple[Stage, Node] | None:
    """The match that is called so."""
    for pk, prefix in prefixes(event).items():
        shape = wiring(event.stage(pk))
        for node, number in shape.numbers.items() if shape else ():
            if f"{prefix}{number}" == text.upper():
                return event.stage(pk), node
    return None
