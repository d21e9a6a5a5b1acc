"""For every write of the API, a call that succeeds. A new route needs a line in `WRITES`."""

import re
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple

from django.core.files.uploadedfile import SimpleUploadedFile

from games.services import tables
from tests.support import PASSWORD
from tests.support.tables import Driver
from tests.tourney.clubs.cast import Cast
from tests.tourney.notices.receivers import Phone
from tests.tourney.public.test_files import transcript
from tourney.models import Entrant
from tourney.notices.people import notices_of

WHY = {"reason": "For the test."}
FIRST_TUESDAY = "2030-01-08T19:30"
KNOCKOUT = {"name": "Later", "format": "single-elimination"}


class Call(NamedTuple):
    ids: tuple
    by: object
    body: dict


def on(*ids, by="director", **body):
    """`ids` fill the path: rows, answers of the API, or plain values."""
    plain = (each["id"] if isinstance(each, dict) else getattr(each, "pk", each) for each in ids)
    return Call(tuple(plain), by, body)


class World(Cast):
    """Each thing is made when it is first asked for."""

    def __init__(self, clock, api, receiver):
        super().__init__(clock)
        self.api, self.receiver, self.clients = api, receiver, {}
        self.approve()

    def client(self, name):
        if name not in self.clients:
            self.clients[name] = self.api(name and self.user(name))
        return self.clients[name]

    def send(self, route, call, query="", **more):
        method, path = route.split()
        address = "/api/v1/" + re.sub(r"\{\w+\}", "{}", path).format(*call.ids) + query
        body, request = call.body | more, getattr(self.client(call.by), method)
        if file := body.get("file"):
            file.seek(0)
        return request(address, body, format="multipart" if file else "json", secure=True)

    def did(self, route, call=None):
        """Carries out a route's call. Returns its answer."""
        answer = self.send(route, call or WRITES[route](self))
        assert answer.status_code < 300, (route, answer.text)
        return answer.json() if answer.content else None

    def after(self, route, /, **body):
        """A call on the subject of a route that has been carried out."""
        self.did(route, call := WRITES[route](self))
        return on(*call.ids, by=call.by, **body)

    def with_password(self):
        user = self.user("Known")
        user.set_password(PASSWORD)
        user.save()
        return user.username

    def called(self, format, players, **settings):
        night = self.start(format, players, **settings)
        if not night.ready():
            self.did("post events/{id}/release/", on(night.id))
        return night

    coming = cached_property(lambda self: self.open("swiss", "ABCD"))
    invited = cached_property(lambda self: self.open("swiss", entry="invited"))
    night = cached_property(lambda self: self.start("swiss", "ABCD", match_points="3"))
    proposed = cached_property(lambda self: self.start("swiss", "ABCD", pacing="director"))
    league = cached_property(
        lambda self: self.start("round-robin", "AB", pacing="arranged", match_points="3")
    )
    timed = cached_property(lambda self: self.called("swiss", "AB", variant="anti-gammon", match_points="1"))
    ready = cached_property(lambda self: self.night.ready()[0])
    fixture = cached_property(lambda self: self.league.pairing("A-B"))
    regular = cached_property(lambda self: self.with_account("Regular"))
    named = cached_property(lambda self: self.add("Named"))
    bare = cached_property(lambda self: self.did("post events/{id}/entrants/"))
    link = cached_property(lambda self: self.bare["private_url"].split("/")[-2])
    season = cached_property(lambda self: self.did("post clubs/{id}/seasons/"))
    series = cached_property(lambda self: self.did("post clubs/{id}/series/"))
    webhook = cached_property(lambda self: self.did("post clubs/{id}/webhooks/"))
    stage = cached_property(lambda self: self.did("post events/{id}/stages/"))
    tomorrow = cached_property(lambda self: (self.clock.now + timedelta(days=1)).isoformat())
    table = cached_property(lambda self: tables.open_table(host=self.user("A")))

    @cached_property
    def decided(self):
        self.did("post pairings/{id}/result/")
        return self.ready

    @cached_property
    def live(self):
        night = self.start("swiss", "AB", venue="online")
        night.sit_down("AB")
        night.take_turns("A-B", 3)
        return night.pairing("A-B")

    @cached_property
    def awarded(self):
        self.did("post pairings/{id}/result/", on(self.live, winner=self.live.first_id, **WHY))
        return self.live

    @cached_property
    def seated(self):
        return tables.take_seat(match_id=self.table.pk, user=self.user("B"))

    @cached_property
    def over(self):
        Driver(self.seated, (self.user("A"), self.user("B"))).ready()
        self.did("post matches/{match_id}/actions/", on(self.seated, by="B", type="leave"))
        return self.seated

    def later_stage(self, first_format, players, **stage):
        """The first stage's first round has been played."""
        night = self.start(first_format, players, stages=[KNOCKOUT | stage])
        self.losers = [pairing.second_id for pairing in night.ready()]
        night.play_round()
        return night.stage("Later")

    last_chance = cached_property(
        lambda self: self.later_stage("single-elimination", "ABCD", takes="sign-up")
    )

    def qualified(self, *results):
        later = KNOCKOUT | {"takes": "places", "places": "1-2"}
        night = self.start("round-robin", "ABC", stages=[later], pacing="director")
        for _ in results:
            self.did("post events/{id}/release/", on(night.id))
            pair = {entrant.name for entrant in night.ready()[0].entrants}
            night.results(*(result for result in results if set(result.split(">")) == pair))
        return night

    def notice(self, person):
        self.did("post events/{id}/announcements/")
        self.clock.advance()
        return notices_of(person).first().pk

    def transcript_of(self, pairing):
        """Once its result has been entered."""
        file, score = transcript([entrant.name for entrant in pairing.entrants])
        self.did("post pairings/{id}/result/", on(pairing, winner=pairing.seats[score[1] > score[0]]))
        return file

    def link_of(self, entrant):
        """The key of an entry, which from now on has no account."""
        Entrant.objects.filter(pk=entrant.pk).update(user=None)
        return entrant.key

    def browser(self):
        return Phone(self.receiver).subscription | {"expirationTime": None}


def roster():
    return SimpleUploadedFile("list.csv", b"name\nAnn Lee\n")


def invite_winners(w):
    w.play("Winner", "Loser")
    return on(w.invited.id, starts_on="2029-01-01", ends_on="2031-01-01")


def accept_a_time(w):
    return w.after("post fixtures/{pairing}/propose/", time=w.tomorrow)._replace(by="B")


def held(w, entrant, *ids, **body):
    """A call under this entrant's private link."""
    return on(w.link_of(entrant), *ids, by=None, **body)


def check_in_by_link(w):
    night = w.open("swiss", "AB", starts_at=w.clock.now + timedelta(minutes=5), check_in_minutes=10)
    return held(w, night["A"])


def decline_by_link(w):
    return w.after("post passes/{key}/stages/{id}/sign-up/")


def anonymise(w):
    shown = w.did("post members/{id}/anonymise/", on(w.named, preview=True))
    return on(w.named, confirmation=shown["confirmation"])


def tick(w):
    (pot,) = w.did("put events/{id}/pots/")["pots"]
    return on(pot, entrant=w.coming["A"].pk)


def revoke(w):
    w.client("A")
    return on(w.user("A").tokens.get(), by="A")


def resend(w):
    delivery = w.did("post webhooks/{id}/deliveries/")
    w.clock.advance()
    return on(w.webhook, delivery)


CHOICES = {"choices": {"tables": {"push": False}}}
MAIL = {"address": "ann@example.org"}
SEASON = {"name": "Year", "starts_on": "2030-01-01", "ends_on": "2030-12-31", "scoring": "simple", "win": 1}
SERIES = {"event": {"name": "Tuesday", "format": "swiss"}, "first": FIRST_TUESDAY, "rule": "FREQ=WEEKLY"}

WRITES = {
    # Accounts.
    "post accounts/": lambda w: on(by=None, username="newcomer", password=PASSWORD),
    "patch accounts/me/": lambda w: on(auto_forced_plays=not w.director.auto_forced_plays),
    "delete accounts/me/": lambda w: on(by=w.with_password(), password=PASSWORD),
    "post tokens/": lambda w: on(by=None, username=w.with_password(), password=PASSWORD),
    "delete tokens/{token_id}/": revoke,
    # Matches.
    "post matches/": lambda w: on(),
    "post matches/{match_id}/join/": lambda w: on(w.table, by="B"),
    "post matches/{match_id}/actions/": lambda w: on(w.seated, by="A", type="ready"),
    "post matches/{match_id}/chat/": lambda w: on(w.seated, by="A", text="Hello"),
    "post matches/{match_id}/rematch/": lambda w: on(w.over, by="A"),
    "delete matches/{match_id}/rematch/": lambda w: w.after("post matches/{match_id}/rematch/"),
    "post matches/{match_id}/review/": lambda w: on(w.awarded.match_id),
    # Events.
    "post events/": lambda w: on(name="Cup", format="swiss"),
    "patch events/{id}/": lambda w: on(w.coming.id, name="Renamed"),
    "post events/{id}/entrants/": lambda w: on(w.coming.id, name="Bare"),
    "post events/{id}/roster/": lambda w: on(w.coming.id, file=roster()),
    "post events/{id}/add-bots/": lambda w: on(w.open(venue="online").id, level="easy", number=1),
    "post events/{id}/add-members/": lambda w: on(w.coming.id, members=[w.named.pk]),
    "post events/{id}/add-director/": lambda w: on(w.coming.id, username="A"),
    "post events/{id}/remove-director/": lambda w: w.after("post events/{id}/add-director/", username="A"),
    "post events/{id}/announcements/": lambda w: on(w.coming.id, text="Hello"),
    "post events/{id}/invitations/": lambda w: on(w.invited.id, member=w.named.pk),
    "post events/{id}/invite-winners/": invite_winners,
    "post events/{id}/uninvite/": lambda w: on(
        w.invited.id, invitation=w.did("post events/{id}/invitations/")[0]["id"]
    ),
    "post events/{id}/start/": lambda w: on(w.coming.id),
    "post events/{id}/release/": lambda w: on(w.proposed.id),
    "post events/{id}/swap/": lambda w: on(
        w.proposed.id, first=w.proposed["A"].pk, second=w.proposed["D"].pk
    ),
    "post events/{id}/call-start/": lambda w: on(w.timed.id),
    "post events/{id}/call-stop/": lambda w: w.after("post events/{id}/call-start/"),
    "post events/{id}/pause/": lambda w: on(w.night.id, **WHY),
    "post events/{id}/resume/": lambda w: w.after("post events/{id}/pause/", **WHY),
    "post events/{id}/postpone/": lambda w: on(w.league.id, days=7, **WHY),
    "post events/{id}/take-back/": lambda w: on(w.decided.event_id, **WHY),
    "post events/{id}/end/": lambda w: on(w.night.id, **WHY),
    "post events/{id}/cancel/": lambda w: on(w.night.id, **WHY),
    "post events/{id}/reopen/": lambda w: w.after("post events/{id}/cancel/", **WHY),
    "post events/{id}/lobby/": lambda w: on(w.night.id, text="Hello"),
    "delete events/{id}/lobby/{line}/": lambda w: on(w.night.id, w.did("post events/{id}/lobby/")["line"]),
    "put events/{id}/pots/": lambda w: on(w.coming.id, pots=[{"fee": "5.00", "split": "70/30"}]),
    "post pots/{id}/paid/": tick,
    # Stages.
    "post events/{id}/stages/": lambda w: on(w.coming.id, takes="sign-up", **KNOCKOUT),
    "patch stages/{id}/": lambda w: on(w.stage, name="Renamed"),
    "delete stages/{id}/": lambda w: on(w.stage),
    "post stages/{id}/entrants/": lambda w: on(w.last_chance, entrants=w.losers),
    "post stages/{id}/decline/": lambda w: w.after("post stages/{id}/entrants/")._replace(
        body={"entrant": w.losers[0]}
    ),
    "post stages/{id}/start/": lambda w: w.after("post stages/{id}/entrants/"),
    "post stages/{id}/length/": lambda w: on(w.proposed.event.first_stage, round=1, points=7),
    "post stages/{id}/pair-again/": lambda w: on(w.night.event.first_stage),
    "post stages/{id}/break-tie/": lambda w: on(
        w.qualified("A>B", "B>C", "C>A").event.first_stage, method="lots"
    ),
    "post stages/{id}/redraw/": lambda w: on(w.qualified("A>B", "B>C", "A>C").stage("Later"), **WHY),
    # Pairings.
    "post pairings/{id}/result/": lambda w: on(w.ready, winner=w.ready.first_id),
    "post pairings/{id}/correct/": lambda w: on(w.decided, winner=w.ready.second_id, **WHY),
    "post pairings/{id}/preview-correction/": lambda w: on(w.decided, winner=w.ready.second_id),
    "post pairings/{id}/restart/": lambda w: on(w.decided, **WHY),
    "post pairings/{id}/move/": lambda w: on(w.ready, table=9),
    "post pairings/{id}/report/": lambda w: on(w.ready, by=w.ready.first.name, winner=w.ready.first_id),
    "post pairings/{id}/call-director/": lambda w: on(w.ready, by=w.ready.first.name),
    "post calls/{id}/answer/": lambda w: on(w.did("post pairings/{id}/call-director/")),
    "post pairings/{id}/transcript/": lambda w: on(w.ready, file=w.transcript_of(w.ready)),
    "post pairings/{id}/remove-transcript/": lambda w: w.after("post pairings/{id}/transcript/", **WHY),
    "post pairings/{id}/call-start/": lambda w: on(w.timed.ready()[0]),
    "post pairings/{id}/call-stop/": lambda w: w.after("post pairings/{id}/call-start/"),
    "post pairings/{id}/extend/": lambda w: on(w.fixture, days=3, **WHY),
    "post pairings/{id}/pause/": lambda w: on(w.live, **WHY),
    "post pairings/{id}/resume/": lambda w: w.after("post pairings/{id}/pause/", **WHY),
    "post pairings/{id}/add-time/": lambda w: on(w.live, entrant=w.live.first_id, seconds=60, **WHY),
    "post pairings/{id}/reinstate/": lambda w: on(w.awarded, **WHY),
    "post pairings/{id}/resume-from/": lambda w: on(
        w.live, action=w.live.match.actions.filter(kind="play").latest("number").number, **WHY
    ),
    # Entrants.
    "patch entrants/{id}/": lambda w: on(w.bare, seed=1),
    "delete entrants/{id}/": lambda w: on(w.bare),
    "post entrants/claim/": lambda w: on(by="Claimant", private_url=w.bare["private_url"]),
    "post entrants/{id}/accept/": lambda w: on(
        w.did("post events/{id}/entrants/", on(w.coming.id, username=w.user("E").username)), by="E"
    ),
    "post entrants/{id}/check-in/": lambda w: on(w.bare),
    "post entrants/{id}/check-out/": lambda w: w.after("post entrants/{id}/check-in/"),
    "post entrants/{id}/withdraw/": lambda w: on(w.night["A"], **WHY),
    "post entrants/{id}/admit/": lambda w: w.after("post entrants/{id}/withdraw/", **WHY),
    "post entrants/{id}/ask-to-return/": lambda w: w.after("post entrants/{id}/withdraw/")._replace(by="A"),
    "post entrants/{id}/disqualify/": lambda w: on(w.night["A"], **WHY),
    "post entrants/{id}/replace/": lambda w: on(w.night["A"], name="Substitute", **WHY),
    "post entrants/{id}/mute/": lambda w: on(w.night["A"], **WHY),
    "post entrants/{id}/unmute/": lambda w: w.after("post entrants/{id}/mute/", **WHY),
    # Leagues.
    "post fixtures/{pairing}/propose/": lambda w: on(w.fixture, by="A", times=[w.tomorrow]),
    "post fixtures/{pairing}/accept/": accept_a_time,
    "post fixtures/{pairing}/ready/": lambda w: on(w.fixture, by="A"),
    "post fixtures/{pairing}/stop-waiting/": lambda w: w.after("post fixtures/{pairing}/ready/"),
    "post fixtures/{pairing}/transcript/": lambda w: on(w.fixture, by="A", file=w.transcript_of(w.fixture)),
    "post fixtures/feed/": lambda w: on(),
    # A private link.
    "post passes/{key}/check-in/": check_in_by_link,
    "post passes/{key}/accept/": lambda w: on(w.link, by=None),
    "post passes/{key}/leave/": lambda w: on(w.link, by=None),
    "post passes/{key}/withdraw/": lambda w: held(w, w.night["A"]),
    "post passes/{key}/ask-to-return/": lambda w: w.after("post passes/{key}/withdraw/"),
    "post passes/{key}/lobby/": lambda w: on(w.link, by=None, text="Hello"),
    "post passes/{key}/stages/{id}/sign-up/": lambda w: held(
        w, w.last_chance.event.entrants.get(pk=w.losers[0]), w.last_chance
    ),
    "post passes/{key}/stages/{id}/decline/": decline_by_link,
    "post passes/{key}/pairings/{id}/report/": lambda w: held(
        w, w.ready.first, w.ready, winner=w.ready.first_id
    ),
    "post passes/{key}/pairings/{id}/call-director/": lambda w: held(w, w.ready.first, w.ready),
    "post passes/{key}/fixtures/{pairing}/propose/": lambda w: held(
        w, w.league["A"], w.fixture, times=[w.tomorrow]
    ),
    "post passes/{key}/fixtures/{pairing}/accept/": lambda w: held(
        w, w.league["B"], w.fixture, **accept_a_time(w).body
    ),
    "post passes/{key}/fixtures/{pairing}/ready/": lambda w: held(w, w.league["A"], w.fixture),
    "post passes/{key}/fixtures/{pairing}/stop-waiting/": lambda w: w.after(
        "post passes/{key}/fixtures/{pairing}/ready/"
    ),
    "post passes/{key}/fixtures/{pairing}/transcript/": lambda w: held(
        w, w.league["A"], w.fixture, file=w.transcript_of(w.fixture)
    ),
    # Clubs.
    "post clubs/": lambda w: on(name="Hillside", time_zone="UTC"),
    "patch clubs/{id}/": lambda w: on(w.club, name="Renamed"),
    "post clubs/{id}/news/": lambda w: on(w.club, news="Upstairs tonight."),
    "post clubs/{id}/standing/": lambda w: on(w.club, by="admin", approved=False),
    "post clubs/{id}/staff/": lambda w: on(w.club, username=w.user("A").username, role="director"),
    "post clubs/{id}/remove-staff/": lambda w: w.after("post clubs/{id}/staff/", username="A"),
    "post clubs/{id}/members/": lambda w: on(w.club, name="Ann"),
    "post clubs/{id}/roster/": lambda w: on(w.club, file=roster()),
    "post clubs/{id}/join/": lambda w: on(w.club, by="A"),
    "post clubs/{id}/bans/": lambda w: on(w.club, member=w.named.pk, **WHY),
    "patch members/{id}/": lambda w: on(w.named, name="Renamed"),
    "post members/claim/": lambda w: on(by="A", private_url=w.named.private_url),
    "post members/{id}/admit/": lambda w: on(w.did("post clubs/{id}/join/")),
    "post members/{id}/leave/": lambda w: on(w.named),
    "post members/{id}/link/": lambda w: on(w.named, username=w.user("A").username),
    "post members/{id}/new-link/": lambda w: on(w.named),
    "post members/{id}/merge/": lambda w: on(w.named, into=w.regular.pk),
    "post members/{id}/unmerge/": lambda w: w.after("post members/{id}/merge/"),
    "post members/{id}/anonymise/": anonymise,
    "post members/{id}/warn/": lambda w: on(w.regular, **WHY),
    "post members/{id}/ban/": lambda w: on(w.regular, **WHY),
    "post members/{id}/fine/": lambda w: on(w.regular, amount=1, **WHY),
    "post members/{id}/grant/": lambda w: on(w.regular, amount=1, **WHY),
    "post members/{id}/penalise/": lambda w: on(w.regular, points=1, **WHY),
    "post members/{id}/lift/": lambda w: on(w.regular, sanction=w.did("post members/{id}/ban/")["id"], **WHY),
    # Seasons and series.
    "post clubs/{id}/seasons/": lambda w: on(w.club, **SEASON),
    "patch seasons/{id}/": lambda w: on(w.season, name="Renamed"),
    "delete seasons/{id}/": lambda w: on(w.season),
    "post clubs/{id}/series/": lambda w: on(w.club, pots=[{"fee": "5.00", "split": "100"}], **SERIES),
    "patch series/{id}/": lambda w: on(w.series, days_ahead=90),
    "post series/{id}/skip/": lambda w: on(w.series, date=FIRST_TUESDAY),
    "post series/{id}/restore/": lambda w: w.after("post series/{id}/skip/", date=FIRST_TUESDAY),
    "post series/{id}/event/": lambda w: on(w.series, date="2030-11-05T19:30"),
    # Notices, for an account and by a private link.
    "post notices/addresses/": lambda w: on(**MAIL),
    "post notices/browsers/": lambda w: on(**w.browser()),
    "post notices/seen/": lambda w: on(by="A", ids=[w.notice(w.coming["A"].user)]),
    "patch notices/settings/": lambda w: on(**CHOICES),
    "delete notices/subscriptions/{id}/": lambda w: on(w.did("post notices/browsers/")),
    "post passes/{key}/notices/addresses/": lambda w: on(w.link, by=None, **MAIL),
    "post passes/{key}/notices/browsers/": lambda w: on(w.link, by=None, **w.browser()),
    "post passes/{key}/notices/seen/": lambda w: on(w.link, by=None, ids=[w.notice(w.coming["Bare"])]),
    "patch passes/{key}/notices/settings/": lambda w: on(w.link, by=None, **CHOICES),
    "delete passes/{key}/notices/subscriptions/{id}/": lambda w: on(
        w.link, w.did("post passes/{key}/notices/browsers/"), by=None
    ),
    # Webhooks.
    "post clubs/{id}/webhooks/": lambda w: on(w.club, url=w.receiver.url),
    "patch webhooks/{id}/": lambda w: on(w.webhook, active=False),
    "delete webhooks/{id}/": lambda w: on(w.webhook),
    "post webhooks/{id}/secret/": lambda w: on(w.webhook),
    "post webhooks/{id}/deliveries/": lambda w: on(w.webhook),
    "post webhooks/{id}/deliveries/{delivery_id}/resend/": resend,
}
