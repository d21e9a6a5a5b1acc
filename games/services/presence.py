"""Who has a socket open at which table."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import QuerySet

from barpoint.core.models import WebProcess
from barpoint.runtime.uptime import PROCESS_ID, credit_any_outage, dead_processes

from ..live.schedule import come_back
from ..live.store import locked_table
from ..live.table import Status, Table
from ..models import Connection, Match
from ..wording import say
from . import missed_endings

READING_SECONDS = 10 * 60


def arrive(*, match_id: int, seat: int, connection_id: UUID) -> None:
    with locked_table(match_id) as table:
        Connection.objects.create(pk=connection_id, match_id=match_id, seat=seat, process_id=PROCESS_ID)
        player, user_id = table.seats[seat], table.match.user_ids[seat]
        was_away = player.gone_since is not None
        come_back(table, seat)
        if was_away and table.match.status == Status.PLAYING:
            table.note(say("reconnected", player=player.name))
        with table.allowing_for_readers():
            player.connected = True
            if user_id and not (player.ready or player.reading_until) and table.match.is_new_to(user_id):
                player.reading_until = table.seconds + READING_SECONDS
        if all(seat.connected for seat in table.seats):
            table.resume([Match.Pause.DESERTED])
    if table.match.is_finished and user_id:
        missed_endings.dismiss(match_id=match_id, user_id=user_id)  # The table says how it ended.


def depart(*, match_id: int, connection_ids: Collection[UUID]) -> None:
    with locked_table(match_id) as table, table.allowing_for_readers():
        Connection.objects.filter(pk__in=connection_ids).delete()
        _notice_absences(table)


def _notice_absences(table: Table) -> None:
    present = set(table.match.connections.values_list("seat", flat=True))
    for index, player in enumerate(table.seats):
        if player.connected and index not in present:
            player.connected, player.gone_since = False, table.seconds
            if table.match.status == Status.PLAYING:
                table.note(say("disconnected", player=player.name))
            elif table.match.status == Status.CALLED and table.match.pause == Match.Pause.ELSEWHERE:
                player.ready = False  # Or the game could start again hours later, with them away.


def drop(connections: QuerySet[Connection]) -> None:
    by_match: dict[int, list[UUID]] = {}
    for match_id, connection_id in connections.values_list("match_id", "pk"):
        by_match.setdefault(match_id, []).append(connection_id)
    for match_id, connection_ids in by_match.items():
        depart(match_id=match_id, connection_ids=connection_ids)


def reap() -> None:
    """Close the connections of processes that have died. Their players' grace starts now."""
    credit_any_outage()
    if dead_processes().exists():
        dead_processes().delete()
    drop(Connection.objects.exclude(process__in=WebProcess.objects.all()))
