"""What the outlook adds to an event's pages."""

from barpoint.core.additions import Variables

from ..models import Entrant, Event
from .display import Shown


def of_event(event: Event) -> Variables:
    return {"outlook": Shown.on_live_page(event)}


def of_entry(entrant: Entrant, is_at_a_table: object, is_out: object) -> Variables:
    event, is_waiting = entrant.event, not (is_at_a_table or is_out)
    if (
        not event.is_under_way
        or entrant.status != Entrant.Status.ACTIVE
        or not (is_waiting or event.has_stages)
    ):
        return None
    outlook = Shown(event)
    return {
        "proved": outlook.proved.get(entrant.pk),
        "next_at": is_waiting and outlook.next_match_of(entrant.pk),
    }
