"""What a player does, signed in or from their private link."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import Refusal
from barpoint.core.models import User

from ..models import Entrant, Event, Pairing
from ..services import entries, reports
from . import forms


@login_required
def join(request: HttpRequest, pk: int) -> HttpResponse:
    """A GET is somebody who had to log in first, coming back."""
    event = get_object_or_404(Event, pk=pk)
    if request.method == "POST":
        entries.join(event=event, user=current_user(request))
    return redirect(event)


def act(request: HttpRequest, entrant: Entrant, by: User | None) -> None:
    """Carry out a button of the `entry` fragment."""
    match request.POST.get("do"):
        case "check-in":
            entries.check_in(entrant=entrant, by=by)
        case "leave":
            entries.remove(entrant=entrant, by=by)
        case "withdraw":
            entries.withdraw(entrant=entrant, by=by)
        case "return":
            reports.call_director(entrant=entrant, pairing=None)
        case "call":
            _call(request, entrant, _posted_pairing(request, entrant))
        case "report":
            pairing = _posted_pairing(request, entrant)
            reports.report(
                pairing=pairing, entrant=entrant, **_valid(forms.Report(request.POST, subject=pairing))
            )
        case _:
            raise Refusal("There is no such button.")


@login_required
@require_POST
def call_director(request: HttpRequest, pk: int) -> HttpResponse:
    pairing = get_object_or_404(Pairing, pk=pk)
    _call(request, reports.entry_of(pairing.event, current_user(request)), pairing)
    return redirect(pairing.match if pairing.match and pairing.status == Pairing.Status.READY else pairing)


def _call(request: HttpRequest, entrant: Entrant, pairing: Pairing) -> None:
    reports.call_director(
        entrant=entrant, pairing=pairing, **_valid(forms.Message(request.POST, subject=pairing))
    )
    messages.success(request, "The director has been called.")


def _posted_pairing(request: HttpRequest, entrant: Entrant) -> Pairing:
    number = request.POST.get("pairing", "")[:18]
    return get_object_or_404(entrant.event.pairings, pk=number if number.isdecimal() else 0)


def _valid(form: forms.Plain) -> dict[str, Any]:
    if not form.is_valid():
        raise Refusal(" ".join(str(problem) for problems in form.errors.values() for problem in problems))
    return form.arguments
