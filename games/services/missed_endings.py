"""Matches that a player lost while away, kept until they have been told why."""

from django.db.models import QuerySet

from barpoint.runtime import live

from ..models import Match, MissedEnding


def of(user_id: int) -> QuerySet[Match]:
    """Newest first. Each match's `ending` says what happened."""
    return Match.objects.filter(missed_endings__user=user_id).order_by("-ended_at")


def dismiss(*, match_id: int, user_id: int) -> None:
    if MissedEnding.objects.filter(match=match_id, user=user_id).delete()[0]:
        live.changed("calls", user_id)
