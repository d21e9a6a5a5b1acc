"""What a player does, signed in or from their private link."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import Refusal
from barpoint.core.models import User

from ..api.bodies import MESSAGE, REPORT
from ..events import sights
from ..events.action import as_seen
from ..events.action_forms import InputForm
from ..events.entries import services as entries
from ..events.inputs import Input
from ..events.results import reports
from ..events.results.actions import short_score
from ..events.stages import stage_running
from ..models import Entrant, Event, Pairing


@login_required
def join(request: HttpRequest, pk: int) -> HttpResponse:
    """A GET is somebody who had to log in first, coming back."""
    event = get_object_or_404(Event, pk=pk)
    if request.method == "POST":
        entries.join(event=event, user=current_user(request))
    return redirect(event)


def act(request: HttpRequest, entrant: Entrant, by: User | None) -> HttpResponse | None:
    """Carry out a button of the `entry` fragment, or return a question that must be answered first."""
    match request.POST.get("do"):
        case "check-in":
            entries.check_in(entrant=entrant, by=by)
        case "accept":
            entries.accept(entrant=entrant, by=by)
        case "sign-up":
            stage_running.sign_up(
                stage=posted(request, "stage", entrant.event.stages), by=by, entrant=entrant.pk
            )
        case "decline":
            stage_running.decline(
                stage=posted(request, "stage", entrant.event.stages), by=by, entrant=entrant.pk
            )
        case "leave":
            entries.remove(entrant=entrant, by=by)
        case "withdraw":
            entries.withdraw(entrant=entrant, by=by)
        case "return":
            reports.call_director(entrant=entrant, pairing=None)
        case "call":
            _call(request, entrant, posted(request, "pairing", entrant.event.pairings))
        case "report" | "confirm" as button:
            pairing = posted(request, "pairing", entrant.event.pairings)
            report = _valid(request, REPORT, pairing)
            if (question := short_score(pairing, report)) and "sure" not in request.POST:
                return render(request, "desk/short_score.html", {"question": question, "pairing": pairing})
            change = partial(reports.report, pairing=pairing, entrant=entrant, **report)
            sight = sights.REPORT if button == "confirm" else sights.PLAYERS
            as_seen(change, pairing, sight, request.POST.get(sights.FIELD))()
        case _:
            raise Refusal("There is no such button.")
    return None


@login_required
@require_POST
def call_director(request: HttpRequest, pk: int) -> HttpResponse:
    pairing = get_object_or_404(Pairing, pk=pk)
    _call(request, reports.entry_of(pairing.event, current_user(request)), pairing)
    return redirect(pairing.match if pairing.match and pairing.status == Pairing.Status.READY else pairing)


def _call(request: HttpRequest, entrant: Entrant, pairing: Pairing) -> None:
    reports.call_director(entrant=entrant, pairing=pairing, **_valid(request, MESSAGE, pairing))
    messages.success(request, "The director has been called.")


def posted(request: HttpRequest, name: str, among: Any) -> Any:
    number = request.POST.get(name, "")[:18]
    return get_object_or_404(among, pk=number if number.isdecimal() else 0)


def _valid(request: HttpRequest, inputs: tuple[Input, ...], pairing: Pairing) -> dict[str, Any]:
    form = InputForm(request.POST, inputs=inputs, subject=pairing)
    if not form.is_valid():
        raise Refusal(" ".join(str(problem) for problems in form.errors.values() for problem in problems))
    return form.arguments
