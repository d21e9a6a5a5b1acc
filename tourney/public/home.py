"""The live parts of the home page. Each list is cut short by an index, before anything is counted for it."""

import json

from django.db.models import Count, Q, QuerySet
from django.template.loader import render_to_string

from games.live.snapshot import position
from games.models import LISTED_ON_HOME_PAGE, Match
from games.services.play import game_of

from ..events import agenda
from ..models import Event, Pairing
from .fragments import for_listing

IN_PLAY, COMING, UNDATED, CHAMPIONS = 6, 8, 6, 6
BOARD_SECONDS = 2
"""How often the live board is drawn again. No play has to announce itself to the home page."""


def _vouched_for() -> QuerySet[Event]:
    """Anybody can make an event and name it, so the home page lists only what the site's admin trusts."""
    return Event.objects.filter(Q(club__approved=True) | Q(owner__is_approved_director=True))


def events(key: int) -> str:
    every = _vouched_for()
    lists = {
        "in_play": _ids(agenda.in_play(every), IN_PLAY),
        "coming": _ids(agenda.coming(every), COMING),
        "undated": _ids(
            every.filter(status=Event.Status.REGISTERING, starts_at=None).order_by("-pk"), UNDATED
        ),
        "won": _ids(every.filter(status=Event.Status.FINISHED).order_by("-finished_at"), CHAMPIONS),
    }
    found = for_listing(every.select_related("owner", "club")).in_bulk(
        [pk for ids in lists.values() for pk in ids]
    )
    seated = Pairing.objects.filter(
        event__in=lists["in_play"], status=Pairing.Status.READY, table__isnull=False
    )
    for pk, matches in seated.values_list("event").annotate(Count("pk")):
        vars(found[pk])["matches_on"] = matches
    return render_to_string(
        "public/live/events.html", {name: [found[pk] for pk in ids] for name, ids in lists.items()}
    )


def _ids(events: QuerySet[Event], most: int) -> list[int]:
    return list(events.values_list("pk", flat=True)[:most])


def featured_match(key: int) -> str:
    """An event's before a casual one, and the oldest, so that the board stays with one match to its end."""
    playing = Match.objects.filter(status=Match.Status.PLAYING, rolls__gt=0).order_by("pk")
    in_events = playing.filter(pairing__event__in=_vouched_for().filter(status__in=Event.UNDER_WAY))
    match = in_events.first() or playing.filter(LISTED_ON_HOME_PAGE).first()
    drawn = json.dumps(position(game_of(match))) if match else ""
    return render_to_string("public/live/featured.html", {"match": match, "position": drawn})
