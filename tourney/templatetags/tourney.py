from typing import Any

from django import template

from ..models import Event
from ..pages.standings import podium_of

register = template.Library()


@register.inclusion_tag("pages/podium.html")
def podium(event: Event) -> dict[str, Any]:
    return {"steps": podium_of(event)}
