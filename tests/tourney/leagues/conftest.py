from datetime import timedelta

import pytest

from tests.tourney.club import Club, Night
from tests.tourney.notices.conftest import receiver  # noqa: F401
from tourney.events.results import reports
from tourney.leagues import services as arranging
from tourney.leagues.models import Fixture
from tourney.notices.kinds import as_text
from tourney.notices.people import notices_of

DAY = timedelta(days=1)


class League(Night):
    """In `"A-B"`, A acts on their fixture against B. In `"A>B"`, A also wins it."""

    def act(self, service, names, **arguments):
        return service(pairing=self.pairing(names), entrant=self[names[0]], **arguments)

    def fixture(self, names):
        return Fixture.objects.get(pairing=self.pairing(names))

    def agree(self, names, time):
        self.act(arranging.propose, names, times=[time])
        self.act(arranging.accept, names[::-1], time=time)

    def meet(self, names):
        self.act(arranging.say_ready, names)
        self.act(arranging.say_ready, names[::-1])

    def report(self, names, **arguments):
        for reporter in (names, names[::-1]):
            self.act(reports.report, reporter, winner=self[names[0]].pk, **arguments)

    def told(self, name):
        self.club.clock.advance()
        kinds = notices_of(self.club.user(name)).filter(kind__startswith="league.").values_list("kind")
        return [kind.removeprefix("league.") for (kind,) in kinds][::-1]

    def last_words(self, name):
        self.club.clock.advance()
        return as_text(notices_of(self.club.user(name)).first())[1]

    def wait(self, time):
        self.club.clock.advance(time.total_seconds())


@pytest.fixture
def club(db, clock):
    return Club(clock)


@pytest.fixture
def league(club):
    def start(format="round-robin", players="ABCD", **settings):
        settings = {"pacing": "arranged", "venue": "online", "match_points": "1"} | settings
        night = League(club, club.start(format, players, **settings).event)
        club.clock.advance()
        return night

    return start
