"""Store a small site with today's code: `python -m tests.stored.make VERSION`."""

import gzip
import json
import random
import sys
import tempfile
from pathlib import Path

from tests.stored import FOLDER
from tests.support import PASSWORD
from tests.support.rest import play_over_rest
from tests.support.server import Server
from tools.sites.api import Api
from tools.sites.processes import manage, site_environment, wait_until

NAMES = ("director", "north", "east", "south", "west")
FINISHED = [{"variant": "hypergammon", "length": 3}, {"variant": "no-hitter"}, {"ranked": True}]
UNFINISHED = [
    {"length": 3, "timer": "clock"},
    {"variant": "twister"},
    {"variant": "last-man-moves", "house": {"split": "always"}},
    {"variant": "flatline", "house": {"checkers": "one-or-two"}},
    {"variant": "99-cube"},
    {"variant": "anti-gammon"},
]
# Off the API, or dearer there: real password hashes, and a transcript.
FINISHING_TOUCHES = f"""
from django.core.files.uploadedfile import SimpleUploadedFile
from games.services import records
from tourney.services import transcripts
for user in User.objects.all():
    user.set_password({PASSWORD!r})
    user.save()
pairing = Pairing.objects.get(event__name="Transcribed")
file = SimpleUploadedFile("match.mat", records.export(Match.objects.get(pk=1), "mat").content)
transcripts.attach(pairing=pairing, by=pairing.event.owner, file=file)
"""


def play_tables(host, guest, tables, actions):
    for options in tables:
        match = f"matches/{host.post('matches/', **options)['id']}/"
        guest.post(f"{match}join/")
        play_over_rest(match, [host, guest], random.Random(0), actions)
        host.post(f"{match}chat/", text="Bonne chance, à toi !")


def ready(director, event):
    return [pairing for pairing in director.get(f"{event}pairings/") if pairing["status"] == "ready"]


def run_events(director, players):
    def start(entrants, **settings):
        event = f"events/{director.post('events/', **settings)['id']}/"
        for entrant in entrants:
            entrant.post(f"{event}entrants/")
        director.post(f"{event}start/")
        return event

    here = {"venue": "in-person", "pacing": "auto"}
    swiss = start(players, name="Finished", format="true-swiss", rounds=2, match_points="3", **here)
    while waiting := ready(director, swiss):
        director.post(f"pairings/{waiting[0]['id']}/result/", winner=waiting[0]["entrants"][0])
    knockout = start(players, name="Corrected", format="double-elimination", match_points="3/2/3", **here)
    first = ready(director, knockout)[0]
    director.post(f"pairings/{first['id']}/result/", winner=first["entrants"][0])
    director.post(f"pairings/{first['id']}/correct/", winner=first["entrants"][1], reason="Misheard.")
    start(
        players[:2],
        name="Transcribed",
        format="single-elimination",
        match_points="3",
        variant="hypergammon",
        **here,
    )
    online = start(players[2:], name="Online", format="single-elimination", match_points="1")
    play_over_rest(f"matches/{ready(director, online)[0]['match']}/", players, random.Random(0), actions=5)


def run_club(director):
    """Events 5 to 7: a finished one of two stages with fees, groups in play, and a league."""
    club = director.post("clubs/", name="Café Tabula", time_zone="Europe/Paris", currency="EUR", rungs=True)
    director.post("clubs/1/staff/", username="north", role="director")
    accounts = [director.post("clubs/1/members/", name=name.title(), username=name) for name in NAMES[1:]]
    members = accounts + [director.post("clubs/1/members/", name=f"Member {n}") for n in range(1, 5)]
    dates = {"starts_on": "2020-01-01", "ends_on": "2039-12-31"}
    director.post("clubs/1/seasons/", name="Season", scoring="master-points", **dates)
    here = {"club": club["id"], "venue": "in-person", "match_points": "3"}

    def start(results, **settings):
        event = f"events/{director.post('events/', **here, **settings)['id']}/"
        director.post(f"{event}start/", members=[member["id"] for member in members])
        while results and (waiting := ready(director, event)):
            director.post(f"pairings/{waiting[0]['id']}/result/", winner=waiting[0]["entrants"][0])
            results -= 1
        return event

    night = start(100, name="Club night", preset="consolation", pacing="auto")
    pot = {"fee": "10.00", "club_share": 10, "split": {"Main": "50/25", "Consolation": "25"}}
    director.put(f"{night}pots/", pots=[pot])
    for entrant in director.get(f"{night}entrants/"):
        director.post("pots/1/paid/", entrant=entrant["id"], paid=True)
    start(3, name="Groups", preset="groups", groups=2, pacing="auto")
    league = start(1, name="League", format="round-robin", pacing="arranged", days_per_round=7)
    director.post(f"{league}lobby/", text="Bienvenue à tous.")
    director.post(f"members/{members[-1]['id']}/warn/", reason="Late twice.")
    weekly = {"name": "Tuesday", "venue": "in-person", "preset": "consolation"}
    director.post("clubs/1/series/", event=weekly, first="2022-03-01T19:30", rule="FREQ=WEEKLY;BYDAY=TU")


def answers(api, matches):
    addresses = ["ladder/", "matches/1/review/", *(f"matches/{pk}/record/" for (pk,) in matches)]
    parts = ("", "stages/", "standings/", "pairings/", "rulings/")
    addresses += [f"events/{pk}/{part}" for pk in range(1, 8) for part in parts]
    addresses += [f"clubs/1/{part}" for part in ("", "staff/", "members/", "seasons/")]
    addresses += ["seasons/1/standings/", "members/8/discipline/", "events/5/payouts/", "events/7/lobby/"]
    return {address: api.get(address) for address in addresses}


def main(version):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # Dated in the past, so that no machine's clock is behind it.
        with Server(
            folder,
            is_first_start=True,
            BARPOINT_TEST_SECONDS_AHEAD=str(-3 * 365 * 86400),
            BARPOINT_SHOW_SECONDS="0",
        ) as server:
            accounts = {name: Api(server.url).sign_up(name, PASSWORD) for name in NAMES}
            director, *players = accounts.values()
            server.sql("UPDATE core_user SET is_approved_director = 1 WHERE username = 'director'")
            play_tables(*players[:2], FINISHED, actions=10_000)
            director.post("matches/1/review/")
            wait_until(lambda: director.get("matches/1/review/")["result"], "the review")
            run_events(director, players)
            run_club(director)
            hashers = "from django.conf import settings; settings.PASSWORD_HASHERS.reverse()"
            server.manage("shell", "-c", hashers + FINISHING_TOUCHES)
            play_tables(*players[:2], UNFINISHED, actions=4)
            notes = {
                "tokens": {name: api.token for name, api in accounts.items()},
                "answers": answers(director, server.sql("SELECT id FROM games_match")),
            }
        manage(site_environment(folder), "backup", str(folder / "backup"))
        for suffix, content in (
            ("sqlite3", (folder / "backup").read_bytes()),
            ("json", json.dumps(notes).encode()),
        ):
            with (FOLDER / f"{version}.{suffix}.gz").open("xb") as file:
                file.write(gzip.compress(content))


if __name__ == "__main__":
    main(int(sys.argv[1]))
