"""The live part of the desk."""

from functools import partial

from barpoint.core.models import User

from ..models import Event
from ..public.fragments import render_event
from .overview import Desk

desk = partial(render_event, "desk/live.html", Desk, for_insiders=True)


def may_see_desk(user: User | None, event_id: int) -> bool:
    found = Event.objects.filter(pk=event_id).first()
    return found is not None and found.is_directed_by(user)
