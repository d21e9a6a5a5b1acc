"""A director and some players, who run events through the services. `A>B` means that A beats B."""

from datetime import timedelta

from django.db.models import Model, Sum

from barpoint.core.models import Uptime, User
from barpoint.runtime import uptime
from games import extensions
from games.models import Match
from games.services import play
from tourney.events import adjudication, running, setup
from tourney.events.entries import services as entries
from tourney.events.exports import stage_standings_rows, standings_rows
from tourney.events.stages import stage_setup
from tourney.models import BuxEntry, Pairing, Rating


class Club:
    def __init__(self, clock):
        self.clock = clock
        self.director = User.objects.create(username="director", is_approved_director=True)

    def user(self, name):
        return User.objects.get_or_create(username=name)[0]

    def open(self, format, players="", **settings):
        """Players are accounts, seeded in the order given. A number stands for that many bare names."""
        settings = {"name": "Club night", "venue": "in-person", "seeding": "as-entered"} | settings
        event = setup.create_event(by=self.director, format=format, **settings)
        if isinstance(players, int):
            roster = "\n".join(f"Player {number}" for number in range(players))
            entries.add_roster(event=event, by=self.director, roster=roster)
        else:
            for name in players:
                entries.join(event=event, user=self.user(name))
        return Night(self, event)

    def start(self, format, players, *, stages=(), **settings):
        night = self.open(format, players, **settings)
        for stage in stages:
            night.do(stage_setup.add_stage, **{"format": "single-elimination"} | stage)
        night.do(running.start)
        return night

    def outage(self, seconds):
        """The site is down for so long, and comes back."""
        uptime.beat()
        self.clock.now += timedelta(seconds=seconds)
        uptime.beat()
        Uptime.objects.all().delete()  # Or the test's next leap in time would be an outage too.
        self.clock.advance()

    def bux(self):
        totals = BuxEntry.objects.values_list("user__username").annotate(Sum("amount"))
        return {name: total for name, total in totals if total}

    def ratings(self):
        """Of everyone who has moved from the start."""
        moved = Rating.objects.exclude(value=1500, experience=0)
        return {rating.user.username: (rating.value, rating.experience) for rating in moved}


class Night:
    def __init__(self, club, event):
        self.club, self.id, self._event = club, event.pk, event

    @property
    def event(self):
        self._event.refresh_from_db()
        return self._event

    @property
    def status(self):
        return self.event.status

    def __getitem__(self, name):
        return self._event.entrants.get(name=name)

    def do(self, service, **arguments):
        """Call a service as the director: on the event, unless a stage, pairing, entrant or call is given."""
        if not any(isinstance(value, Model) for value in arguments.values()):
            arguments["event"] = self.event
        return service(by=self.club.director, **arguments)

    def rule(self, service, **arguments):
        return self.do(service, reason="For the test.", **arguments)

    def pairing(self, names, status=None):
        """The latest pairing of "A-B" or "A>B"."""
        one, other = (self[name] for name in names.replace(">", "-").split("-"))
        found = self._event.pairings.not_void().of(one).of(other)
        return (found.filter(status=status) if status else found).latest("pk")

    def results(self, *results, **options):
        for result in results:
            winner = self[result.split(">")[0]].pk
            self.do(running.enter_result, pairing=self.pairing(result, "ready"), winner=winner, **options)

    def play_round(self):
        """The first-named player wins every match that is on."""
        for pairing in self.ready():
            self.do(running.enter_result, pairing=pairing, winner=pairing.first_id)

    def correct(self, result):
        winner = self[result.split(">")[0]].pk
        self.rule(adjudication.correct, pairing=self.pairing(result, "finished"), winner=winner)

    def listed(self, status="ready", **filters):
        pairings = self._event.pairings.filter(status=status, **filters)
        return sorted("-".join(sorted(entrant.name for entrant in p.entrants)) for p in pairings)

    def ready(self):
        return list(self.event.pairings.filter(status=Pairing.Status.READY).order_by("pk"))

    def column(self, name):
        return {row["name"]: row[name] for row in standings_rows(self.event)}

    def stage(self, name):
        return self._event.stages.get(name=name)

    def places(self, stage):
        return {row["name"]: row["place"] for row in stage_standings_rows(self.stage(stage))}

    def play_out(self, **filters):
        """The better seed wins every match, until none of these is left to play."""
        while pairing := self._event.pairings.filter(status="ready", **filters).order_by("pk").first():
            self.do(running.enter_result, pairing=pairing, winner=min(pairing.seats))

    def rulings(self):
        """The sentences of the log, less its routine."""
        return [ruling.text for ruling in self._event.rulings.filter(routine=False).order_by("pk")]

    def champions(self):
        return sorted(self._event.entrants.filter(final_place=1).values_list("name", flat=True))

    def match(self, names):
        return Match.objects.get(pairing=self.pairing(names))

    def say(self, name, command):
        """A player's `ready` or `leave` at their present table."""
        match = self._event.pairings.of(self[name]).get(status="ready").match_id
        play.act(match_id=match, user=self.club.user(name), command=play.Command(command))
        self.club.clock.advance()

    def sit_down(self, names):
        """Everyone says ready, and the round's countdown runs out."""
        for name in names:
            self.say(name, "ready")
        self.club.clock.advance(10)

    def take_turns(self, names, turns):
        """Both play as the Easy computer would."""
        for _ in range(turns):
            match = self.match(names)
            game = play.game_of(match)
            action = extensions.computers["easy"]("easy", game)
            steps = tuple(step[:2] for step in action.steps)
            command = play.Command(action.kind.value, version=match.version, steps=steps)
            play.act(match_id=match.pk, user=(match.white, match.black)[game.actor], command=command)
            self.club.clock.advance()
