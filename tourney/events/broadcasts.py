"""Tells live pages that they are out of date, once the change is committed."""

from collections.abc import Collection, Iterable
from typing import Any

from barpoint.core import banners
from barpoint.runtime import live

from ..models import Entrant, Event, Pairing

ENTRY_FRAGMENTS = ["entry"]
"""Those whose key is an entrant. Higher packages add theirs."""


def show_change(event_id: int) -> None:
    for fragment in ("event", "desk", "projector"):
        live.changed(fragment, event_id)


def show_entries(entrant_ids: Iterable[int | None]) -> None:
    for entrant_id in filter(None, entrant_ids):
        for fragment in ENTRY_FRAGMENTS:
            live.changed(fragment, entrant_id)


def show_everyone(event: Event) -> None:
    show_entries(event.entrants.filter(bot="").values_list("pk", flat=True))


def show_calls(event: Event) -> None:
    for user_id in event.all_directors().values_list("pk", flat=True):
        banners.changed(user_id)


def entrant_saved(
    instance: Entrant, created: bool, update_fields: Collection[str] | None, **signal: Any
) -> None:
    """Their opponents' pages show their name."""
    show_entries([instance.pk])
    if not created and (update_fields is None or "name" in update_fields):
        pairings = instance.event.pairings.of(instance).values_list("first", "second")
        show_entries({seat for seats in pairings for seat in seats} - {instance.pk})


def pairing_saved(instance: Pairing, **signal: Any) -> None:
    show_entries(instance.seats)
