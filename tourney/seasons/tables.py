"""A club's seasons, ratings and rungs, for reading. Each is right as of the last committed change."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from barpoint.core.timekeeping import now

from ..clubs.extensions import Ranking, SeasonChoice
from ..clubs.models import Club
from ..events.exports import as_csv
from ..models import Event
from .models import Score, Season
from .stored_tables import bring_up_to_date, rankings_in


class Cell(NamedTuple):
    points: float
    counts: bool


@dataclass
class Row:
    member_id: int
    name: str
    place: int
    points: float
    events: int
    #: For the events that were asked for; None where they did not play.
    cells: list[Cell | None] = field(default_factory=list)


class Column(NamedTuple):
    event_id: int
    name: str
    started_at: datetime


class Table:
    """A season's rows by place, to be sliced. Equal points share a place."""

    def __init__(self, season: Season) -> None:
        bring_up_to_date(season.club)
        self.season = season

    def __len__(self) -> int:
        return self.season.totals.count()

    def __getitem__(self, wanted: slice) -> list[Row]:
        totals = self.season.totals.order_by("-points", "member__name_key")
        found = totals.values_list("member", "member__name", "points", "events")[wanted]
        rows: list[Row] = []
        for position, (member, name, points, events) in enumerate(found, (wanted.start or 0) + 1):
            if rows:
                place = rows[-1].place if rows[-1].points == points else position
            else:
                place = self.place_for(points)
            rows.append(Row(member, name, place, points, events))
        return rows

    def place_for(self, points: float) -> int:
        return self.season.totals.filter(points__gt=points).count() + 1

    def columns(self, wanted: slice) -> list[Column]:
        """Its events, latest first."""
        latest = self.season.scores.order_by("-started_at", "-event_id").values_list("started_at", "event")
        found = list(latest.distinct()[wanted])
        names = dict(Event.objects.filter(pk__in=[pk for _, pk in found]).values_list("pk", "name"))
        return [Column(pk, names[pk], started_at) for started_at, pk in found]

    def dropped(self, rows: Sequence[Row]) -> set[tuple[int, int]]:
        """The members and events whose points are outside their best."""
        totals = self.season.totals.filter(member__in=[row.member_id for row in rows])
        return {
            (member, event) for member, events in totals.values_list("member", "dropped") for event in events
        }

    def fill(self, rows: Sequence[Row], columns: Sequence[Column]) -> None:
        """Give the rows their points in these events."""
        scores = Score.objects.filter(event__in=[column.event_id for column in columns])
        found = {row[:3]: row[3] for row in scores.values_list("season", "member", "event", "points")}
        dropped = self.dropped(rows)
        for row in rows:
            row.cells = [
                None if points is None else Cell(points, (row.member_id, column.event_id) not in dropped)
                for column in columns
                for points in [found.get((self.season.pk, row.member_id, column.event_id))]
            ]


def top(season: Season, count: int | None = None) -> list[Row]:
    return Table(season)[:count]


def table_csv(season: Season) -> bytes:
    table = Table(season)
    rows, columns = table[:], table.columns(slice(None))[::-1]
    table.fill(rows, columns)
    events = [
        f"{column.started_at.astimezone(season.club.zone):%Y-%m-%d} {column.name}" for column in columns
    ]
    return as_csv(
        ["place", "name", "points", "events", *events],
        (
            [
                row.place,
                row.name,
                _figure(row.points),
                row.events,
                *(c and _figure(c.points) for c in row.cells),
            ]
            for row in rows
        ),
    )


def _figure(points: float) -> float:
    return int(points) if points.is_integer() else round(points, 4)


def current_season(club: Club) -> Season | None:
    """The one that is on and ends last, or else the last to have begun, or else the next."""
    today = now().astimezone(club.zone).date()
    return club.seasons.filter(starts_on__lte=today).first() or club.seasons.order_by("starts_on").first()


def rankings(club: Club) -> dict[int, Ranking]:
    kept = rankings_in(bring_up_to_date(club))
    rungs = {member: rung for rung, member in enumerate(kept.rungs, 1) if club.rungs}
    return {
        member: Ranking(kept.of(member)[0], rungs.get(member))
        for member in kept.ratings.keys() | rungs.keys()
    }


def season_choices(club: Club) -> list[SeasonChoice]:
    return [SeasonChoice(*row) for row in club.seasons.values_list("pk", "name")]


def season_events(club: Club, season_id: int) -> Iterable[int]:
    return club.seasons.get(pk=season_id).events().values_list("pk", flat=True)
