"""A day on a site of any age: what is going on, and each page and write that is measured."""

from collections.abc import Callable
from functools import partial
from secrets import token_hex

from django.contrib import admin
from django.db.models import Count

from barpoint.core.models import User
from barpoint.runtime import deadlines
from barpoint.site import health
from games.models import Match
from games.services import play, presence
from tourney.events import adjudication, running
from tourney.models import Event

from . import past
from .costs import Browser, Work

FIELD = 16


class Today:
    """The player who is logged in is the one with the longest record."""

    def __init__(self) -> None:
        self.director = User.objects.get(username="director")
        regulars = User.objects.annotate(played=Count("entries")).order_by("-played", "pk")
        self.players: list[User] = list(regulars[:FIELD])
        self.old = Event.objects.earliest("pk")
        self.close()
        self.event, self.league = self._start(format="swiss"), self._start(format="swiss", pacing="arranged")
        self.coming = past.open_event(self.director, self.players[:4], format="swiss")
        self.match = past.sit_down(Match.objects.filter(pairing__event=self.event).earliest("pk"))
        overseer, _ = User.objects.get_or_create(username="admin", is_staff=True, is_superuser=True)
        self.visitor, self.player = Browser(), Browser(self.players[0])
        self.desk, self.admin = Browser(self.director), Browser(overseer)

    def close(self) -> None:
        """So that a database which is kept starts each run alike."""
        for event in Event.objects.filter(status__in=(Event.Status.REGISTERING, *Event.UNDER_WAY)):
            adjudication.cancel_event(event=event, by=self.director, reason="The benchmark is over.")
        deadlines.run_due()

    def _start(self, **settings: str) -> Event:
        event = past.open_event(self.director, self.players, **settings)
        running.start(event=event, by=self.director)
        return event

    def tasks(self) -> dict[str, Callable[[], Work]]:
        """Each prepares, and returns the work to measure."""
        writes: dict[str, Callable[[], Work]] = {
            "a rated result": self._result,
            "a rated match ends": self._ending,
            "a play": lambda: partial(play.act, **past.next_move(self._new_match())),
            "creating an event": lambda: partial(self.desk.post, "events", name="New", format="swiss"),
            "starting an event": self._starting,
            "opening a table": lambda: self._open_a_table,
            "signing up": lambda: partial(
                self.visitor.post, "accounts", username=token_hex(8), password=token_hex(8)
            ),
            "an idle sweep": lambda: _sweep,
        }
        pages = {name: partial(partial, browser.get, path) for name, (browser, path) in self._pages().items()}
        return {**pages, **writes}

    def _pages(self) -> dict[str, tuple[Browser, str]]:
        name, event = self.players[0].username, self.event.get_absolute_url()
        public = {
            "home, logged out": "/",
            "events": "/events/",
            "events, page 10": "/events/?page=10",
            "events, searched": "/events/?q=night",
            "ladder": "/ladder/",
            "ladder by Bux": "/ladder/?by=bux",
            "a player": f"/players/{name}/",
            "an old event": self.old.get_absolute_url(),
            "API events": "/api/v1/events/",
            "API events, finished": "/api/v1/events/?status=finished",
            "API matches": "/api/v1/matches/",
            "API ladder": "/api/v1/ladder/",
            "API player": f"/api/v1/players/{name}/",
            "health": "/healthz",
        }
        own = {
            "home, logged in": "/",
            "account": "/account/",
            "notices": "/notices/",
            "fixtures": "/fixtures/",
            "an event": event,
            "an event's lobby": f"{event}lobby/",
            "a table": self.match.get_absolute_url(),
            "API own matches": "/api/v1/matches/?mine=1",
            "API notices": "/api/v1/notices/",
            "API fixtures": "/api/v1/fixtures/",
        }
        directed = {"home, director": "/", "new event form": "/events/new/", "a desk": f"{event}desk/"}
        lists = {
            f"admin {meta.verbose_name_plural}": f"/admin/{meta.app_label}/{meta.model_name}/"
            for meta in (model._meta for model in admin.site._registry)
            if meta.app_label in ("core", "tourney")
        }
        groups = [(self.visitor, public), (self.player, own), (self.desk, directed), (self.admin, lists)]
        return {name: (browser, path) for browser, paths in groups for name, path in paths.items()}

    def _result(self) -> Work:
        self._cancel_others()
        pairing = self._start(format="swiss", venue="in-person").pairings.earliest("pk")
        return partial(self.desk.post, f"pairings/{pairing.pk}/result", winner=pairing.first_id)

    def _new_match(self) -> Match:
        self._cancel_others()
        event = self._start(format="swiss")
        return past.sit_down(Match.objects.filter(pairing__event=event).earliest("pk"))

    def _ending(self) -> Work:
        match = self._new_match()
        play.act(**past.next_move(match))
        deadlines.run_due()

        def end() -> None:
            play.act(match_id=match.pk, user=match.black, command=play.Command("leave"))
            deadlines.run_due()

        return end

    def _starting(self) -> Work:
        self._cancel_others()
        event = past.open_event(self.director, self.players, format="swiss", seeding="rating")
        return partial(self.desk.post, f"events/{event.pk}/start")

    def _cancel_others(self) -> None:
        for event in Event.objects.filter(status=Event.Status.RUNNING, pk__gt=self.coming.pk):
            adjudication.cancel_event(event=event, by=self.director, reason="It has been measured.")

    def _open_a_table(self) -> None:
        opened = self.player.post("matches").json()
        self.player.post(f"matches/{opened['id']}/actions", type="leave")


def _sweep() -> None:
    deadlines.Sweeper()._look()
    presence.reap()
    health.beat()
