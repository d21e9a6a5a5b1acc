"""Stored matches, played through the services."""

from games import codec
from games.live import snapshot
from games.live.table import Table
from games.models import Match
from games.services import play


class Driver:
    """A match between `users`, by seat. Every look at it reads the database."""

    def __init__(self, match, users):
        self.id, self.users = match.pk, users

    @property
    def match(self):
        return Match.objects.get(pk=self.id)

    @property
    def game(self):
        return play.game_of(self.match)

    @property
    def state(self):
        return snapshot.state(Table(self.match))

    @property
    def log(self):
        return [snapshot.action(entry) for entry in self.match.actions.all()]

    def send(self, seat, kind, **fields):
        command = play.parse_command({"type": kind, "version": self.match.version} | fields)
        return play.act(match_id=self.id, user=self.users[seat], command=command)

    def ready(self):
        for seat, user in enumerate(self.users):
            if user:
                self.send(seat, "ready", value=f"value-{seat}")
        return self

    def move(self, **fields):
        """The first choice, or the first legal play, of whoever is to act."""
        game = self.game
        steps = [list(step[:2]) for play in game.legal_plays()[:1] for step in play.steps]
        return self.send(game.actor, game.choices[0].value, steps=steps, **fields)

    def play_out(self):
        while not self.match.is_finished:
            self.move()
        return self

    def replays_to_its_state(self):
        match = self.match
        return codec.replay_log(match.rules, match.actions.all()) == play.game_of(match)
