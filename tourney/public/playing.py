"""A player's buttons, signed in or under their private link."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from barpoint.core.accounts.services import current_user
from barpoint.core.actions.pages import posted, press
from barpoint.core.errors import Refusal

from ..events.entries import services as entries
from ..events.player_actions import ENTRY, PAIRING, STAGE
from ..models import Entrant, Event, Pairing


@login_required
def join(request: HttpRequest, pk: int) -> HttpResponse:
    """A GET is somebody who had to log in first, coming back."""
    event = get_object_or_404(Event, pk=pk)
    if request.method == "POST":
        entries.join(event=event, user=current_user(request))
    return redirect(event)


def act(request: HttpRequest, entrant: Entrant) -> HttpResponse | None:
    """Carry out a button of the `entry` fragment, or return a question that must be answered first."""
    key, event = request.POST.get("do", ""), entrant.event
    if key in ENTRY:
        attempt = ENTRY.attempt(key, entrant, entrant)
    elif key in STAGE:
        attempt = STAGE.attempt(key, posted(request, "stage", event.stages), entrant)
    elif key in PAIRING:
        attempt = PAIRING.attempt(key, posted(request, "pairing", event.pairings), entrant)
    else:
        raise Refusal("There is no such button.")
    if question := press(request, attempt):
        return render(request, "desk/short_score.html", {"question": question, "pairing": attempt.subject})
    return None


@login_required
@require_POST
def call_director(request: HttpRequest, pk: int) -> HttpResponse:
    pairing = get_object_or_404(Pairing, pk=pk)
    press(request, PAIRING.attempt("call", pairing, request.user))
    return redirect(pairing.match if pairing.match and pairing.status == Pairing.Status.READY else pairing)
