"""A club's event with a field of any size, and each of its pages."""

from typing import Any

from django.core.management import CommandError

from barpoint.core.models import User
from tourney.clubs import services as clubs
from tourney.clubs.models import Member
from tourney.events import running, setup
from tourney.models import Entrant, Event, Pairing

from .costs import Browser

GROUP = 4
KINDS: dict[str, dict[str, Any]] = {
    "entries": {"format": "swiss"},
    "single-elimination": {"format": "single-elimination"},
    "double-elimination": {"format": "double-elimination"},
    "swiss": {"format": "swiss"},
    "round-robin": {"format": "round-robin"},
    "online": {"format": "swiss", "venue": "online"},
    "league": {"format": "swiss", "pacing": "arranged"},
}
SHOW_STANDINGS = ("public", "projector", "desk", "standings")


class Field:
    """Everybody has an account. The club has as many members again, who have not entered."""

    def __init__(self, kind: str, size: int) -> None:
        name = f"{kind}-{size}"
        self.director = User.objects.create(username=name, is_approved_director=True)
        club = clubs.found_club(by=self.director, name=name)
        users = User.objects.bulk_create(User(username=f"{name}-{n}") for n in range(size))
        members = Member.objects.bulk_create(
            Member(club=club, name=f"Player {n}", name_key=f"player {n}", user=user)
            for n, user in enumerate([*users, *[None] * size])
        )
        settings: dict[str, Any] = {"venue": "in-person", "pacing": "auto", "club": club} | KINDS[kind]
        groups = size // GROUP if kind == "round-robin" else 1
        self.event = event = setup.create_event(by=self.director, name=name, groups=groups, **settings)
        entrants = Entrant.objects.bulk_create(
            Entrant(event=event, name=member.name, member=member, user=member.user)
            for member in members[:size]
        )
        visitor, player, desk = Browser(), Browser(users[0]), Browser(self.director)
        path = event.get_absolute_url()
        self.pages = {
            "public": (visitor, path),
            "projector": (visitor, f"{path}projector/"),
            "desk": (desk, f"{path}desk/"),
            "a player's own view": (player, path),
            "lobby": (player, f"{path}lobby/"),
            "an entrant": (desk, entrants[0].get_absolute_url()),
            "find": (visitor, f"{path}find/?q=player"),
            "log": (visitor, f"{path}log/?all"),
            "settings": (desk, f"{path}settings/"),
        }
        self.has_results = kind != "entries"
        if self.has_results:
            running.start(event=event, by=self.director)
            pairing = self._ready().get_absolute_url()
            self.pages |= {
                "swapping": (desk, f"{path}desk/swap/"),
                "a pairing": (desk, pairing),
                "standings": (visitor, f"{path}browse/?list=standings&page=2"),
                "embedded standings": (visitor, f"{path}embed/standings/"),
                "withdrawing": (desk, f"{entrants[0].get_absolute_url()}desk/withdraw/"),
            }
        else:
            self.pages["tick-list"] = (desk, f"{path}desk/add-members/")
            self.pages["inviting"] = (desk, f"{path}desk/invite/")
        if kind == "league":
            self.pages["fixtures"] = (player, "/fixtures/")

    @property
    def current_event(self) -> Event:
        return Event.objects.get(pk=self.event.pk)

    def _ready(self) -> Pairing:
        return self.event.pairings.filter(status=Pairing.Status.READY).latest("pk")

    def enter_a_result(self) -> None:
        pairing = self._ready()
        running.enter_result(pairing=pairing, by=self.director, winner=pairing.first_id, reason="Timing.")

    def load(self, page: str) -> Any:
        browser, path = self.pages[page]
        answer = browser.get(path)
        if answer.get("Content-Encoding") != "gzip":
            raise CommandError(f"{path} was not compressed.")
        return answer
