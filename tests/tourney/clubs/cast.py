"""A club whose owner runs its events through the services."""

from barpoint.core.models import User
from tests.tourney.club import Club as Venue
from tourney.clubs import members, services
from tourney.clubs.models import Club
from tourney.events import running
from tourney.events.entries import services as entries


class Cast(Venue):
    def __init__(self, clock):
        super().__init__(clock)
        self.admin = User.objects.create(username="admin", is_superuser=True, is_staff=True)
        self.club = services.found_club(by=self.director, name="Riverside", time_zone="Europe/London")

    def approve(self, approved=True):
        Club.objects.update(approved=approved)
        self.club.refresh_from_db()

    def open(self, format="single-elimination", players="", **settings):
        return super().open(format, players, **{"club": self.club, "match_points": "5"} | settings)

    def play(self, *names, **settings):
        """An event of these names, typed at the desk, in which the first-named always wins."""
        night = self.open(**settings)
        night.do(running.start, roster="\n".join(names))
        while night.ready():
            night.play_round()
        return night

    def add(self, name, **details):
        return members.add_member(club=self.club, by=self.director, name=name, **details)

    def with_account(self, name):
        return self.add(name, username=self.user(name).username)

    def member(self, name):
        return self.club.members.unmerged().get(name=name)

    def join(self, night, name):
        return entries.join(event=night.event, user=self.user(name))

    def names(self):
        return sorted(self.club.members.current().values_list("name", flat=True))
