from typing import Any

from django import template

from ...models import Entrant, Event
from ..display import Shown

register = template.Library()


@register.inclusion_tag("outlook/panel.html")
def outlook_panel(event: Event) -> dict[str, Any]:
    return {"event": event, "outlook": Shown.on_live_page(event)}


@register.inclusion_tag("outlook/line.html")
def outlook_line(event: Event) -> dict[str, Any]:
    return {"event": event, "outlook": Shown.on_live_page(event)}


@register.inclusion_tag("outlook/own.html")
def own_outlook(entrant: Entrant, *, is_at_a_table: object, is_out: object) -> dict[str, Any]:
    event, is_waiting = entrant.event, not (is_at_a_table or is_out)
    if (
        not event.is_under_way
        or entrant.status != Entrant.Status.ACTIVE
        or not (is_waiting or event.has_stages)
    ):
        return {}
    outlook = Shown(event)
    return {
        "proved": outlook.proved.get(entrant.pk),
        "next_at": is_waiting and outlook.next_match_of(entrant.pk),
    }
