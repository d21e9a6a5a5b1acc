"""A player's one page of fixtures, and their calendar: for an account, or under a private link."""

from collections.abc import Iterable

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from barpoint.core.accounts.services import current_user
from barpoint.core.actions.pages import posted, press

from ..events.entries import services as entries
from ..events.results import reports
from ..models import Entrant, Event, Pairing
from ..pages.addresses import full_address
from ..public import playing
from . import feeds
from .actions import FIXTURE
from .listing import entries_of
from .models import Feed

LEAGUES_A_PAGE = 12


def fixtures(request: HttpRequest, key: str = "") -> HttpResponse:
    holder = entries.entry_for_link(key) if key else None
    if holder is None and not request.user.is_authenticated:
        return redirect_to_login(request.path)
    if request.method == "POST":
        return _act(request, holder)
    if holder:
        shown, feed = [holder], reverse("leagues:private-feed", args=[key])
    else:
        own = entries_of(current_user(request))
        finished = own.filter(event__status=Event.Status.FINISHED)
        current = own.filter(event__status__in=(Event.Status.REGISTERING, *Event.UNDER_WAY))
        shown, feed = [*current, *finished[:2]][:LEAGUES_A_PAGE], feeds.feed_path(current_user(request))
    context = {"entries": shown, "key": key, "feed": feed, "feed_address": full_address(request, feed)}
    return render(request, "leagues/fixtures.html", context)


def event_fixtures(request: HttpRequest, pk: int) -> HttpResponse:
    """Where the link on an event's page leads. It is relative, so that it also suits a private page."""
    return redirect(f"{reverse('leagues:fixtures')}#league-{pk}")


def _act(request: HttpRequest, holder: Entrant | None) -> HttpResponse:
    if request.POST.get("do") == "new-feed" and holder is None:
        feeds.replace_feed(user=current_user(request))
        messages.success(request, "Your calendar has a new address. The old one no longer works.")
        return redirect(request.path)
    pairing: Pairing = posted(request, "pairing", Pairing.objects.select_related("event"))
    entrant = holder or reports.entry_of(pairing.event, current_user(request))
    if (key := request.POST.get("do", "")) in FIXTURE:
        press(request, FIXTURE.attempt(key, pairing, entrant))
    elif question := playing.act(request, entrant):
        return question
    if key == "ready":
        pairing.refresh_from_db()
        if pairing.match and pairing.status == Pairing.Status.READY:
            return redirect(pairing.match)
    return redirect(f"{request.path}#fixture-{pairing.pk}")


@require_safe
def feed(request: HttpRequest, key: str) -> HttpResponse:
    return _calendar(request, entries_of(get_object_or_404(Feed, key=key, user__is_active=True).user))


@require_safe
def private_feed(request: HttpRequest, key: str) -> HttpResponse:
    return _calendar(request, [entries.entry_for_link(key)])


def _calendar(request: HttpRequest, entered: Iterable[Entrant]) -> HttpResponse:
    headers = {"Cache-Control": "private, no-cache"}
    return HttpResponse(feeds.calendar_of(request, entered), "text/calendar; charset=utf-8", headers=headers)
