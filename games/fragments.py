"""The live parts of pages that `games` provides."""

from django.template.loader import render_to_string

from .models import UNFINISHED, Match, seated

LISTED = 20


def calls(user_id: int) -> str:
    """The banner, on every page, for matches that are waiting for this player."""
    matches = seated(user_id).filter(status__in=UNFINISHED).exclude(status=Match.Status.OPEN)
    rows = []
    for match in matches.order_by("-owner", "pk"):
        seat = match.user_ids.index(user_id)
        waiting = match.status == Match.Status.CALLED and not match.players[seat].ready
        rows.append({"match": match, "opponent": match.names[1 - seat], "waiting": waiting})
    return render_to_string("games/calls.html", {"calls": rows})


def tables(key: int) -> str:
    own = Match.objects.filter(owner="").order_by("-pk")
    context = {
        "open_tables": own.filter(status=Match.Status.OPEN, invite="")[:LISTED],
        "playing": own.filter(status=Match.Status.PLAYING)[:LISTED],
    }
    return render_to_string("games/tables.html", context)
