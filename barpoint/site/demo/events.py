"""Something to watch, something to join and a club to look round, on a fresh site."""

from barpoint.core.models import User
from games.extensions import computers
from tourney.events import running, setup
from tourney.events.entries import services as entries
from tourney.models import Event

from .club import create_club

HOUSE = "barpoint-demo"


def create_demo() -> None:
    """The club is made once. Each event is made again only once the last of its kind is over."""
    house = User.objects.named(HOUSE).first() or User.objects.create_user(HOUSE)
    house.is_approved_director = True  # Or the home page would list none of its events.
    house.save(update_fields=["is_approved_director"])
    own = house.owned_events.filter(club=None)
    if not own.filter(status__in=Event.UNDER_WAY, stages__format="double-elimination").exists():
        show = setup.create_event(
            by=house,
            name="Computer players' cup",
            description="Eight computer players. Pick any match in play to watch it.",
            format="double-elimination",
            match_points="3/2/3",
        )
        levels = list(computers)[:2]
        for level in levels:
            entries.add_bots(event=show, by=house, level=level, number=8 // len(levels))
        running.start(event=show, by=house)
    if not own.filter(status=Event.Status.REGISTERING).exists():
        challenge = setup.create_event(
            by=house,
            name="Beat the computers",
            description="Three computer players are waiting. It starts when you take the last seat.",
            format="single-elimination",
            match_points="1-3",
            entry_cap=4,
            start_when_full=True,
        )
        entries.add_bots(event=challenge, by=house, level=next(iter(computers)), number=3)
    if not house.club_roles.exists():
        create_club(house)
