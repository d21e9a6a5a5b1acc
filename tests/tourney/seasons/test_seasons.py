import csv
import math
import random
from datetime import UTC, date, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from barpoint.site.audit import faults
from tests.tourney.club import Night
from tourney.clubs import identity
from tourney.events import adjudication, running
from tourney.events.entries import services as entries
from tourney.seasons import services, tables
from tourney.seasons.models import StoredRankings, Total
from tourney.series.services import create_series

YEAR = {"name": "2030", "starts_on": date(2030, 1, 1), "ends_on": date(2030, 12, 31)}
SIMPLE = {"attend": 1, "win": 2, "places": "5/3/1"}


def season(cast, **settings):
    return services.create_season(club=cast.club, by=cast.director, **YEAR | settings)


def table(season):
    return [(row.place, row.name, row.points) for row in tables.top(season)]


def points(season):
    return {row.name: row.points for row in tables.top(season)}


def ratings(cast):
    return {
        cast.club.members.get(pk=pk).name: ranking.rating
        for pk, ranking in tables.rankings(cast.club).items()
    }


def test_simple_points_share_places_leave_out_byes_and_follow_a_correction(cast, api):
    body = YEAR | SIMPLE | {"scoring": "simple"}
    made = api(cast.director).post(f"/api/v1/clubs/{cast.club.pk}/seasons/", body).json()

    def standings():
        rows = api().get(f"/api/v1/seasons/{made['id']}/standings/").json()
        return [(row["place"], row["name"], row["points"]) for row in rows]

    night = cast.play(*"ABCD")
    assert standings() == [(1, "A", 10), (2, "B", 6), (3, "C", 1.5), (3, "D", 1.5)]
    night.correct("D>A")
    assert standings() == []  # The final is to be played again.
    night.results("D>B")
    cast.play(*"ABC")
    assert standings() == [(1, "B", 12), (2, "D", 10), (3, "A", 9.5), (4, "C", 3.5)]
    assert list(faults()) == []


def test_master_points_go_by_length_field_and_weight_and_only_for_play(cast):
    year = season(cast, scoring="master-points", paid_places=3)
    night = cast.open(weight=2)
    night.do(running.start, roster="A\nB\nC\nD")
    night.results("A>D", forfeit=True)
    night.results("B>C", "A>B")
    win, place = math.sqrt(5) / 3, 0.6 * 2
    due = {"A": win + place, "B": win + 0.7 * place, "C": place / 4, "D": place / 4}
    assert points(year) == pytest.approx({name: 2 * worth for name, worth in due.items()})
    assert "D" not in ratings(cast)


def test_bux_points_are_the_bux_won(cast):
    cast.approve()
    year, night = season(cast, scoring="bux"), cast.open(players="AB", purse=10, purse_split="70/30")
    night.do(running.start)
    night.results("A>B")
    assert points(year) == cast.bux() != {}
    night.correct("B>A")
    assert points(year) == cast.bux()
    assert table(year)[0][1] == "B"


def test_only_the_best_count_and_the_csv_shows_each_event_with_names_as_text(cast, client):
    year = season(cast, places="5/3", best=2)
    for names in (("=A", "B"), ("B", "=A"), ("=A", "C")):
        cast.clock.advance(86400)
        cast.play(*names)
    assert list(
        csv.reader(client.get(f"/seasons/{year.pk}/table.csv").content.decode("utf-8-sig").splitlines())
    ) == [
        ["place", "name", "points", "events", *(f"2030-01-0{day} Club night" for day in (2, 3, 4))],
        ["1", "'=A", "10", "3", "5", "3", "5"],
        ["2", "B", "8", "2", "3", "5", ""],
        ["3", "C", "3", "1", "", "", "3"],
    ]
    assert "(3)" in client.get(year.get_absolute_url()).text
    assert client.get(f"/seasons/{year.pk}/members/{cast.member('=A').pk}/").text.count("Not counted") == 1


def test_a_season_counts_its_own_series_and_days_in_the_clubs_zone(cast):
    event = {"name": "Night", "format": "single-elimination", "venue": "in-person", "seeding": "as-entered"}
    first = datetime.fromisoformat("2030-01-01T20:00")
    series = create_series(
        club=cast.club, by=cast.director, event=event, first=first, rule="FREQ=DAILY;COUNT=1"
    )
    chosen, july = season(cast, attend=1, series=[series]), season(cast, attend=1, starts_on=date(2030, 7, 1))
    night = Night(cast, cast.club.events.get())
    night.do(running.start, roster="A\nB")
    night.play_round()
    cast.clock.now = datetime(2030, 6, 30, 23, 30, tzinfo=UTC)
    cast.play("C", "D")
    assert (sorted(points(chosen)), sorted(points(july))) == (["A", "B"], ["C", "D"])
    cast.club.time_zone = "UTC"
    cast.club.save()
    assert points(cast.club.seasons.get(pk=july.pk)) == {}


def test_a_page_that_begins_inside_a_tie_gives_its_place(cast):
    year = season(cast, **SIMPLE)
    cast.play(*"ABCD")
    assert [(row.place, row.name) for row in tables.Table(year)[3:6]] == [(3, "D")]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"places": "5/x"}, "5/3/1"),
        ({"ends_on": "2029-01-01"}, "before its first"),
        ({"win": "nan"}, "number"),
    ],
)
def test_bad_settings_are_refused(cast, api, change, reason):
    answer = api(cast.director).post(f"/api/v1/clubs/{cast.club.pk}/seasons/", YEAR | change)
    assert (answer.status_code, reason in answer.text) == (400, True)


def test_the_club_rating_is_fibs_and_a_correction_is_as_if_it_had_always_been_so(cast):
    cast.club.rungs = True
    first = cast.play("A", "B")
    move = 4 * 5 * math.sqrt(5) / 2
    assert ratings(cast) == pytest.approx({"A": 1500 + move, "B": 1500 - move})
    cast.clock.advance(60)
    cast.play("C", "A")
    for names in (("E", "D"), ("F", "D")):
        cast.clock.advance(60)
        cast.play(*names)
    assert tables.rankings(cast.club)[cast.member("C").pk].rung == 1
    first.correct("B>A")
    now = ratings(cast)
    assert [now[name] for name in "ABC"] == [now[name] for name in "DEF"]
    assert [tables.rankings(cast.club)[cast.member(name).pk].rung for name in "BCEFA"] == [1, 2, 3, 4, None]


def test_wins_stay_with_whoever_played_and_follow_a_merge(cast):
    year, night = season(cast, **SIMPLE), cast.open()
    night.do(running.start, roster="A\nB\nC\nD")
    night.play_round()
    night.rule(adjudication.replace, entrant=night["A"], name="Z")
    night.play_round()
    assert (points(year)["A"], points(year)["Z"]) == (3, 8)
    cast.play("Bee", "C")
    before = points(year), ratings(cast)
    identity.merge(member=cast.member("Bee"), into=cast.member("B").pk, by=cast.director)
    assert (points(year)["B"], "Bee" in ratings(cast)) == (6 + 8, False)
    identity.undo_merge(member=cast.club.members.get(name="Bee"), by=cast.director)
    assert (points(year), ratings(cast)) == before


def test_the_stored_tables_survive_random_results_and_corrections(cast):
    year, coin, nights = season(cast, **SIMPLE, best=2), random.Random(4), []
    for _ in range(3):
        nights.append(cast.open())
        nights[-1].do(running.start, roster="\n".join(coin.sample("ABCDEF", 4)))
    for _ in range(24):
        night = coin.choice(nights)
        cast.clock.advance(coin.choice((0, 60)))
        if ready := night.ready():
            night.do(running.enter_result, pairing=ready[0], winner=coin.choice(ready[0].seats))
        else:
            pairing = coin.choice(night.event.pairings.filter(status="finished").order_by("pk"))
            night.rule(adjudication.correct, pairing=pairing, winner=sum(pairing.seats) - pairing.winner_id)
        assert list(faults()) == []
    assert table(year)


def test_audit_finds_a_wrong_copy(cast):
    year = season(cast, **SIMPLE)
    cast.play("A", "B")
    table(year)
    Total.objects.update(points=1)
    StoredRankings.objects.update(ratings=[], rungs=[])
    assert [fault.split()[3] for fault in faults()] == ["ratings", "rungs", "table"]


def test_a_new_event_costs_as_many_queries_however_many_came_before(cast):
    year, counts = season(cast, **SIMPLE), []
    for _ in range(4):
        cast.clock.advance(60)
        cast.play("A", "B")
        with CaptureQueriesContext(connection) as queries:
            table(year)
        counts.append(len(queries))
    assert counts[1] == counts[3]


def test_whoever_withdrew_before_the_start_took_no_part(cast):
    simple, masters = season(cast, **SIMPLE), season(cast, scoring="master-points")
    night = cast.open(players="ABC", match_points="9")
    entries.withdraw(entrant=night["C"], by=cast.user("C"))
    night.do(running.start)
    night.results("A>B")
    assert points(simple) == {"A": 8, "B": 4}
    assert points(masters) == pytest.approx({"A": 1.6, "B": 0.42})


@pytest.mark.parametrize(
    ("today", "first", "last"),
    [("2030-06-15", "2030-01-01", "2030-12-31"), ("2030-12-26", "2030-12-26", "2031-12-31")],
)
def test_the_season_on_offer_holds_today_and_is_not_about_to_end(cast, client, today, first, last):
    cast.clock.now = datetime.fromisoformat(f"{today}T12:00Z")
    client.force_login(cast.director)
    form = client.get("/clubs/riverside/seasons/new/").context["form"]
    assert [str(form[name].value()) for name in ("starts_on", "ends_on")] == [first, last]
