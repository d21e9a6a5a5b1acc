"""What a backup holds, beside what the site holds now. It is read in SQL, since it may be an old one."""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext_lazy

from barpoint.core.models import User
from games.models import Match
from tourney.clubs.models import Club
from tourney.models import Event

from . import archive, restoring
from .copying import reading

COUNTED = {
    User: gettext_lazy("Accounts"),
    Club: gettext_lazy("Clubs"),
    Event: gettext_lazy("Events"),
    Match: gettext_lazy("Online matches"),
}


class Count(NamedTuple):
    label: str
    now: int
    in_backup: int


@dataclass(frozen=True)
class Preview:
    as_of: datetime | None
    counts: list[Count]
    newest_event: str | None
    admins: list[str]
    unfinished_matches: int
    loses_logins: bool


def preview_of(path: Path) -> Preview:
    with reading(path) as database:
        tables = archive.tables_in(database)

        def column(table: str, what: str, rest: str = "") -> list[str]:
            rows = database.execute(f"SELECT {what} FROM {table} {rest}") if table in tables else ()
            return [value for (value,) in rows]

        def count(table: str, rest: str = "") -> int:
            return sum(map(int, column(table, "count(*)", rest)))

        up_at = [datetime.fromisoformat(text).replace(tzinfo=UTC) for text in column("core_uptime", "up_at")]
        return Preview(
            as_of=max(up_at, default=None),
            counts=[
                Count(str(label), model._default_manager.count(), count(model._meta.db_table))
                for model, label in COUNTED.items()
            ],
            newest_event=max(column("tourney_event", "name", "ORDER BY id DESC LIMIT 1"), default=None),
            admins=column("core_user", "username", "WHERE is_superuser AND is_active ORDER BY id"),
            unfinished_matches=count("games_match", "WHERE status != 'finished'"),
            loses_logins=restoring.loses_logins(path),
        )
