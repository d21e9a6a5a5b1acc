"""Columns are named one by one, so that a secret, or somebody else's data, cannot join by accident."""

from typing import Any

from django.db.models import QuerySet

from barpoint.core.models import User
from games.models import Match, Remark, seated
from tourney.chat.models import Line
from tourney.clubs.models import Sanction
from tourney.leagues.models import Step
from tourney.models import Announcement, DirectorCall, Invitation, Pairing, Ruling
from tourney.notices.models import Choice, Notice, Subscription

Rows = list[dict[str, Any]]


def _rows(rows: QuerySet[Any], columns: str) -> Rows:
    """`event__name` is given as `event_name`."""
    found = rows.order_by("pk").values(*columns.split())
    return [{column.replace("__", "_"): value for column, value in row.items()} for row in found]


def own_remarks(user: User) -> QuerySet[Remark]:
    """A remark keeps only its author's name: their username, or at their own table their seat's."""
    at_tables = Remark.objects.filter(match__in=seated(user.pk), kind=Remark.Kind.PLAYERS)
    rows = at_tables.values_list("pk", "author", "match__seats", "match__white")
    ids = [pk for pk, author, seats, white in rows if author == seats[white != user.pk]["name"]]
    watching = Remark.objects.filter(kind=Remark.Kind.SPECTATORS, author=user.username)
    return Remark.objects.filter(pk__in=ids) | watching


def _match(match: Match, user: User) -> dict[str, Any]:
    return {
        "id": match.pk,
        "players": match.names,
        "your_seat": match.seat_of(user),
        "variant": match.variant,
        "length": match.length,
        "score": [match.white_score, match.black_score],
        "winning_seat": match.winner,
        "outcome": match.outcome,
        "created_at": match.created_at,
        "ended_at": match.ended_at,
        "path": match.get_absolute_url(),
    }


def export(user: User, **signal: Any) -> dict[str, Rows]:
    entries = user.entries.all()
    played = Pairing.objects.filter(first__in=entries) | Pairing.objects.filter(second__in=entries)
    return {
        "memberships": _rows(user.memberships.all(), "club__name name status email federation_number"),
        "club_roles": _rows(user.club_roles.all(), "club__name role"),
        "discipline": _rows(
            Sanction.objects.filter(member__user=user),
            "member__club__name kind reason amount until created_at lifted_at lift_reason",
        ),
        "events_directed": _rows(user.directed_events.all(), "id name status"),
        "invitations": _rows(Invitation.objects.filter(user=user), "event event__name created_at"),
        "entries": _rows(entries, "event event__name name status rating final_place"),
        "results": _rows(
            played.filter(status=Pairing.Status.FINISHED),
            "event round first__name second__name winner__name outcome",
        ),
        "matches": [_match(match, user) for match in seated(user.pk).order_by("pk").iterator()],
        "bux": _rows(user.bux_entries.all(), "created_at kind amount event"),
        "rating_changes": _rows(user.rating_changes.all(), "created_at change length rating_after"),
        "table_chat": _rows(own_remarks(user), "match at typed"),
        "lobby_chat": _rows(Line.objects.filter(user=user), "event at text"),
        "league_steps": _rows(Step.objects.filter(entrant__in=entries), "at kind times note"),
        "director_calls": _rows(DirectorCall.objects.filter(entrant__in=entries), "event created_at message"),
        "announcements": _rows(Announcement.objects.filter(by=user), "event created_at text"),
        "log_entries": _rows(Ruling.objects.filter(by=user), "event created_at kind reason"),
        "notices": _rows(Notice.objects.filter(user=user), "told_at kind data"),
        "subscriptions": _rows(Subscription.objects.filter(user=user), "way address label time_zone"),
        "notice_choices": _rows(Choice.objects.filter(user=user), "topic way wanted"),
    }
