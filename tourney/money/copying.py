"""An event that is run again keeps its fees and pots. Nobody's payment is copied."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from ..clubs.models import Club
from ..models import Event
from .services import currency_of, store_pots, terms_of
from .terms import Terms


def pots_like(original: Event, club: Club | None, stages: Sequence[str]) -> tuple[list[Terms], str]:
    """For an event of this club with these stages, and a sentence about them. Other clubs' are private."""
    if club is None or original.club != club or not (pots := terms_of(original)):
        return [], ""
    if currency_of(original) != club.currency:
        return [], _("Its fees were not copied, because the club's currency has changed.")
    news, renamed = _("Its fees and pots were copied too."), {original.first_stage.name: stages[0]}
    for terms in pots:
        split = {renamed.get(stage, stage): shares for stage, shares in terms["split"].items()}
        if not split.keys() <= set(stages):
            split = {stages[0]: "100"}
            news = _(
                "Its fees were copied. A pot that paid a stage which is gone now pays only the winner, "
                "so check the splits."
            )
        terms |= {"id": None, "split": split}
    return pots, news


def copy_pots(original: Event, copy: Event, **signal: Any) -> str:
    pots, news = pots_like(original, copy.club, [stage.name for stage in copy.stage_list])
    if pots:
        store_pots(copy, pots)
    return news
