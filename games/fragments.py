"""The live parts of pages that `games` provides."""

from django.template.loader import render_to_string

from .models import LISTED_ON_HOME_PAGE, Match

LISTED = 20


def tables(key: int) -> str:
    own = Match.objects.filter(LISTED_ON_HOME_PAGE).order_by("-pk")
    context = {
        "open_tables": own.filter(status=Match.Status.OPEN, invite="")[:LISTED],
        "playing": own.filter(status=Match.Status.PLAYING)[:LISTED],
    }
    return render_to_string("games/tables.html", context)
