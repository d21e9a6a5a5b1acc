from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string

from barpoint.core.accounts.services import current_user
from barpoint.core.actions.pages import posted, press
from barpoint.core.errors import Forbidden
from barpoint.core.models import User
from games.services.chat import MAX_CHARACTERS

from ..events.entries import services as entries
from ..models import Entrant, Event
from . import services
from .actions import LOBBY
from .stream import stream_of


def fragment(event_id: int, *, for_staff: bool = False) -> str:
    context = {"items": stream_of(Event.objects.get(pk=event_id)), "for_staff": for_staff}
    return render_to_string("chat/stream.html", context)


@login_required
def lobby(request: HttpRequest, pk: int) -> HttpResponse:
    return _lobby(request, get_object_or_404(Event, pk=pk), current_user(request))


def private_lobby(request: HttpRequest, key: str) -> HttpResponse:
    entrant = entries.entry_for_link(key)
    return _lobby(request, entrant.event, entrant)


def _lobby(request: HttpRequest, event: Event, person: services.Person) -> HttpResponse:
    services.check_may_read(event, person)
    if request.method == "POST":
        if "delete" in request.POST and isinstance(person, User):
            services.delete(event=event, by=person, line_id=posted(request, "delete", event.lobby_lines).pk)
        else:
            press(request, LOBBY.attempt("say", event, person))
        return redirect(request.path)
    context = {
        "event": event,
        "holder": person if isinstance(person, Entrant) else None,
        "is_director": event.is_directed_by(person),
        "why_silent": _why_silent(event, person),
        "max_characters": MAX_CHARACTERS,
    }
    return render(request, "chat/lobby.html", context)


def _why_silent(event: Event, person: services.Person) -> str:
    try:
        services.check_may_write(event, person)
    except Forbidden as refusal:
        return refusal.message
    return ""
