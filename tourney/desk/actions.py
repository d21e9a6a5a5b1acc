"""The one page behind every director's action: its form, its preview and its confirmation."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import NotFound, Refusal

from ..events import previews, sights
from ..events.action import Preview, as_seen
from ..events.action_forms import InputForm
from ..events.all_actions import ACTIONS, Action, Subject, event_of
from ..events.editing import check_director
from ..events.results import reports
from ..models import Call, Entrant, Event, Pairing, Stage
from ..pages.cards import lone_card
from ..pages.window import PLAYERS
from . import roster
from .feedback import message_for

SUBJECTS: dict[str, Any] = {
    "event": Event,
    "stage": Stage,
    "pairing": Pairing,
    "entrant": Entrant,
    "call": Call,
}


@login_required
def act(request: HttpRequest, kind: str, pk: int, key: str) -> HttpResponse:
    subject = get_object_or_404(SUBJECTS[kind], pk=pk)
    event = event_of(subject)
    check_director(event, current_user(request))
    if (action := ACTIONS[kind].get(key)) is None:
        raise NotFound("A director has no such action.")
    is_search = "search" in request.POST
    if not is_search and roster.must_be_read_first(request, action.inputs):
        return roster.preview(request, event.pk)
    posted = (request.POST, request.FILES) if request.method == "POST" and not is_search else ()
    suggested = {} if action.edits else request.GET.dict()
    form = InputForm(*posted, inputs=action.inputs, subject=subject, edits=action.edits, initial=suggested)
    context, status = {"event": event, "kind": kind, "subject": subject, "action": action, "form": form}, 200
    seen = request.POST.get(sights.FIELD)
    if is_search:
        form.keep(request.POST)
    if form.is_valid():
        try:
            outcome = _attempt(request, action, subject, form.arguments)
        except previews.EffectsChanged as changed:
            context |= {"consequences": changed.consequences, "has_changed": True}
        except Refusal as refusal:
            if isinstance(refusal, sights.Stale):
                if not (action.edits or "reason" in request.POST):
                    # Nothing typed is lost, and the desk shows what the button would do now.
                    messages.error(request, refusal.message)
                    return redirect("tourney:desk", event.pk)
                seen = None  # They have been told, so the form may be sent again.
            if roster.was_previewed(request):
                return roster.preview(request, event.pk, refusal.message)
            form.add_error(None, refusal.message)
            status = refusal.status
        else:
            if isinstance(outcome, previews.Done):
                messages.success(request, message_for(outcome))
                return redirect("tourney:desk", event.pk)
            context |= outcome
    elif posted:
        status = Refusal.status
    context["seen"] = action.sight(subject).digest(subject) if seen is None else seen
    context["wanted"] = wanted = request.POST.get("wanted", "")[:100]
    form.shorten(PLAYERS, wanted)
    if isinstance(subject, Pairing):
        context |= {"card": lone_card(subject), "reports": reports.reports_on(subject)}
    return render(request, "desk/action.html", context, status=status)


def _attempt(
    request: HttpRequest, action: Action, subject: Subject, arguments: dict[str, Any]
) -> previews.Done | dict[str, Any]:
    """Carry it out, or return what the director must see first."""
    change, event_id = action.change(subject, current_user(request), arguments), event_of(subject).pk
    sight, seen = action.sight(subject), request.POST.get(sights.FIELD)
    if request.FILES:  # Reading a file takes too long to do under the event's lock.
        sight.check(subject, seen)
    else:
        change = as_seen(change, subject, sight, seen)
    if confirmation := request.POST.get("confirmation", "")[:64]:
        return previews.confirm(event_id, change, confirmation)
    question = action.question(subject, arguments) if action.question else ""
    if action.preview is Preview.NEVER and not question:
        return previews.carry_out(change)
    found = previews.preview(event_id, change)
    if question or found.undoes_something or (action.preview is Preview.ALWAYS and found.rulings):
        return {"consequences": found, "question": question}
    return previews.confirm(event_id, change, found.confirmation, found)
