"""A site in mid-evening, made through the REST API of a running server.

To add a feature's pages to the crawl and the layout check, write a function with `@scene`.
"""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from tests.support import PASSWORD
from tests.support.fields import longest_title
from tests.support.rest import play_over_rest
from tests.support.server import Server
from tests.support.sockets import Seat
from tools.sites.api import Api
from tools.sites.processes import wait_until

USERNAMES = {
    "player": "Maximiliane_Oberhuber-Featherstonehaughs",
    "director": "Konstantinos.Papadopoulos",
    "admin": "site-admin",
    "rival": "Þórgunnur_Guðmundsdóttir",
    "spare": "in-no-event",
    "stand-in": "stand-in",
}
ROLES = ("visitor", "player", "director", "admin")
NAMES = (
    "María de los Ángeles Featherstonehaugh-Villaverde y Zaragoza",
    "Wolfeschlegelsteinhausenbergerdorff",
    "Zoë O'Neil",
    "山田 太郎",
    "علی رضا",
    "Bo",
)
#: No timer runs out while the site is being looked at.
PATIENT = {
    "timer": "clock",
    "clock_seconds_per_point": 600,
    "no_show_minutes": 120,
    "reconnect_seconds": 3600,
}

SCENES = []


@dataclass
class Site:
    server: Server
    #: REST clients, by the keys of USERNAMES. Every password is PASSWORD.
    accounts: dict[str, Api]
    #: For each role, the addresses that it arrives at: the lobby, and links that it was sent.
    starts: dict[str, list[str]] = field(default_factory=lambda: {role: ["/"] for role in ROLES})

    def event(self, name, *, names=(), accounts=(), start=True, **settings):
        """Returns its address in the API."""
        director = self.accounts["director"]
        settings = {"match_points": "3", "venue": "in-person", "seeding": "as-entered"} | settings
        event = f"events/{director.post('events/', name=longest_title(name), **settings)['id']}/"
        for account in accounts:
            self.accounts[account].post(f"{event}entrants/")
        for entrant in names:
            director.post(f"{event}entrants/", name=entrant)
        if start:
            director.post(f"{event}start/")
        return event

    def ready(self, event):
        return [p for p in self.accounts["director"].get(f"{event}pairings/") if p["status"] == "ready"]

    def enter_result(self, pairing):
        self.accounts["director"].post(f"pairings/{pairing['id']}/result/", winner=pairing["entrants"][0])

    def play(self, match_id, actions=10_000, accounts=("player", "rival")):
        players = [self.accounts[account] for account in accounts]
        return play_over_rest(f"matches/{match_id}/", players, random.Random(0), actions)


def scene(build):
    SCENES.append(build)
    return build


def seed(server):
    site = Site(server, {key: Api(server.url).sign_up(name, PASSWORD) for key, name in USERNAMES.items()})
    # The API promotes nobody.
    server.sql("UPDATE core_user SET is_staff = 1, is_superuser = 1 WHERE username = ?", USERNAMES["admin"])
    server.sql("UPDATE core_user SET is_approved_director = 1 WHERE username = ?", USERNAMES["director"])
    for build in SCENES:
        build(site)
    return site


@scene
def entries_are_open(site):
    name = "The Greater Manchester and District Winter Open Championship"
    site.event(name, format="single-elimination", names=NAMES[:3], accounts=["rival"], start=False, purse=100)


@scene
def a_knockout_that_was_cancelled(site):
    event = site.event("Flooded night", format="single-elimination", names=NAMES[:3])
    site.accounts["director"].post(f"{event}cancel/", reason="The room was flooded.")


@scene
def a_knockout_with_a_report_and_a_call(site):
    event = site.event(
        "Tuesday double knockout", format="double-elimination", names=NAMES, accounts=["player", "rival"]
    )
    own, other, rivals, _ = site.ready(event)
    site.enter_result(other)
    player, director = site.accounts["player"], site.accounts["director"]
    player.post(f"pairings/{own['id']}/call-director/", message="A die is cocked.")
    director.post(f"{event}announcements/", text="The kitchen closes at ten.")
    site.starts["visitor"].append(director.get(f"entrants/{own['entrants'][1]}/")["private_url"])
    site.accounts["rival"].post(f"pairings/{rivals['id']}/report/", winner=rivals["entrants"][0])


@scene
def a_swiss_between_rounds(site):
    event = site.event(
        "Sunday Swiss", format="swiss", names=NAMES[:4], accounts=["player"], pacing="director"
    )
    director = site.accounts["director"]
    director.post(f"{event}release/")
    for pairing in site.ready(event):
        site.enter_result(pairing)
    director.post(f"entrants/{pairing['entrants'][1]}/withdraw/", reason="Had to leave.")


@scene
def a_main_draw_and_its_last_chance(site):
    event = site.event(
        "Main and last chance", preset="last-chance", names=NAMES, accounts=["player", "rival"]
    )
    for pairing in site.ready(event):
        site.enter_result(pairing)


@scene
def groups_before_a_knockout(site):
    event = site.event("Spring groups", preset="groups", groups=2, names=NAMES, accounts=["player"])
    site.enter_result(site.ready(event)[0])


def online_final(site, name, **settings):
    settings = {"venue": "online", "accounts": ["player", "rival"], **PATIENT, **settings}
    event = site.event(name, format="single-elimination", **settings)
    return event, site.ready(event)[0]["match"]


@scene
def a_finished_online_event(site):
    event, match = online_final(site, "Hypergammon sprint", variant="hypergammon", match_points="1", purse=50)
    site.play(match)
    wait_until(lambda: site.accounts["player"].get(event)["status"] == "finished", "the event to end")


@scene
def an_online_match_in_play(site):
    _, match = online_final(site, "Online final", match_points="7")
    site.play(match, actions=6)


@scene
def a_player_who_will_forfeit_unless_they_go_back(site):
    accounts = ["admin", "director"]
    _, match = online_final(site, "Staff final", match_points="7", accounts=accounts)
    site.play(match, actions=2, accounts=accounts)
    with Seat(site.accounts["admin"], match):
        pass


@scene
def tables_that_wait_for_a_guest_and_for_a_friend(site):
    site.accounts["spare"].post("matches/", opponent="open")
    site.accounts["director"].post("matches/", opponent="link")


@scene
def a_casual_match_lost_while_away(site):
    player = site.accounts["player"]
    match = player.post("matches/", opponent="open")["id"]
    site.accounts["rival"].post(f"matches/{match}/join/")
    site.play(match, actions=4)
    player.post(f"matches/{match}/actions/", type="leave")
    # Really being away takes a minute.
    user = player.get("accounts/me/")["id"]
    site.server.sql("INSERT OR IGNORE INTO games_missedending (match_id, user_id) VALUES (?, ?)", match, user)


@scene
def a_league_in_its_second_week(site):
    settings = {"format": "round-robin", "pacing": "arranged", "accounts": ["player", "rival"]}
    event = site.event("The Thursday Night Winter League", names=NAMES[:3], **settings)
    player, rival, director = (site.accounts[role] for role in ("player", "rival", "director"))
    own, rivals = ([f["pairing"] for f in account.get("fixtures/")] for account in (player, rival))
    between = next(pairing for pairing in own if pairing in rivals)
    late, played, reported = (pairing for pairing in own if pairing != between)
    times = [(datetime.now(UTC) + timedelta(days=days)).isoformat() for days in (1, 2, 3)]
    rival.post(f"fixtures/{between['id']}/propose/", times=times, note="At the Red Lion, upstairs?")
    player.post(f"fixtures/{late['id']}/propose/", times=times[:1])
    player.post(f"fixtures/{late['id']}/ready/")
    player.post(f"pairings/{reported['id']}/report/", winner=reported["entrants"][0])
    site.enter_result(played)
    # Really being overdue takes a week.
    site.server.sql("UPDATE tourney_pairing SET play_by = '2020-01-01 19:00:00' WHERE id = ?", late["id"])
    rival.post(f"{event}lobby/", text="Can anybody lend me a board on Thursday?")
    director.post(f"{event}announcements/", text="The club is shut next week.")
    site.starts["visitor"].append(director.get(f"entrants/{max(late['entrants'])}/")["private_url"])


@scene
def a_club_with_members_and_discipline(site):
    director, player = site.accounts["director"], site.accounts["player"]
    name = longest_title("The Backgammon Society")
    club = director.post(
        "clubs/", name=name, time_zone="Europe/London", rungs=True, news="Upstairs tonight."
    )["id"]
    at = f"clubs/{club}/"
    site.accounts["admin"].post(f"{at}standing/", approved=True)
    own = director.post(f"{at}members/", username=USERNAMES["player"], email=f"{'long' * 12}@example.org")[
        "id"
    ]
    named = [director.post(f"{at}members/", name=name) for name in NAMES]
    site.starts["visitor"].append(named[0]["private_url"])
    site.starts["player"].append(named[1]["private_url"])
    site.accounts["rival"].post(f"{at}join/")
    director.post(f"members/{named[5]['id']}/merge/", into=named[0]["id"])
    director.post(f"members/{own}/grant/", amount=20, reason="For keeping the boards.")
    director.post(f"members/{own}/penalise/", points=2, reason="Late.")
    final = site.event("Club cup", format="single-elimination", club=club, names=NAMES[:2])
    site.enter_result(site.ready(final)[0])
    invited = site.event("Champions", format="swiss", club=club, entry="invited", start=False)
    director.post(f"{invited}invitations/", member=own)
    player.post(f"{invited}entrants/")


@scene
def the_clubs_series_season_and_fees(site):
    director = site.accounts["director"]
    ((club, cup),) = site.server.sql("SELECT club_id, id FROM tourney_event WHERE name LIKE 'Club cup%'")
    dates = {"starts_on": "2020-01-01", "ends_on": "2099-12-31"}
    director.post(f"clubs/{club}/seasons/", name="The Long Season", scoring="simple", win=1, **dates)
    weekly = {"name": longest_title("Tuesday night"), "venue": "in-person", "preset": "consolation"}
    director.post(f"clubs/{club}/series/", event=weekly, first="2026-01-06T19:30", rule="FREQ=WEEKLY")
    director.put(f"events/{cup}/pots/", pots=[{"fee": "10.00", "club_share": 10, "split": "70/30"}])
    for entrant in director.get(f"events/{cup}/entrants/"):
        director.post("pots/1/paid/", entrant=entrant["id"], paid=True)
    site.starts["director"].append(f"/events/{cup}/money/")


@scene
def a_field_too_large_for_one_page(site):
    site.event("Midsummer Open", format="swiss", names=[f"Entrant {n}" for n in range(130)], start=False)


@scene
def a_webhook_and_the_links_in_a_mail(site):
    """Stored directly, since this server may post nowhere and sends no mail."""
    director, sql = site.accounts["director"], site.server.sql
    ((club,),) = sql("SELECT min(id) FROM clubs_club")
    ((webhook,),) = sql(
        "INSERT INTO notices_webhook"
        " (club_id, url, style, types, secret, former_secret, site, active, failing, created_at)"
        """ VALUES (?1, ?2, 'standard', '["event.finished"]', ?3, '', ?2, 1, 0, datetime()) RETURNING id""",
        club,
        site.server.url,
        f"whsec_{'A' * 43}=",
    )
    director.post(f"webhooks/{webhook}/deliveries/")
    wait_until(
        lambda: director.get(f"webhooks/{webhook}/deliveries/")[0]["outcome"], "the test to be refused"
    )
    sql(
        "INSERT INTO notices_subscription"
        " (user_id, way, address, keys, label, time_zone, site, token, entry_key, confirmed, blocked,"
        " created_at)"
        " VALUES (?, 'email', ?, '{}', '', 'UTC', ?, 'Mailed1', '', 0, 0, datetime())",
        site.accounts["player"].get("accounts/me/")["id"],
        f"{'long' * 12}@example.org",
        site.server.url,
    )
    site.starts["visitor"] += ["/notices/confirm/Mailed1/", "/notices/unsubscribe/Mailed1/"]


@scene
def a_backup_and_an_event_for_members_only(site):
    ((club,),) = site.server.sql("SELECT min(id) FROM clubs_club")
    settings = {"format": "swiss", "club": club, "entry": "members", "accounts": ["player"]}
    site.starts["visitor"].append("/" + site.event("Members' night", start=False, **settings))
    wait_until(lambda: list(site.server.folder.glob("data/backups/*.sqlite3")), "the first backup")
