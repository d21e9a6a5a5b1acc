"""The ladder, read for pages and the API."""

from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Coalesce

from barpoint.core.models import User

from ..formats.prizes import STARTING_RATING
from .balances import with_bux


def with_figures(users: QuerySet[User]) -> QuerySet[Any]:
    figures: QuerySet[Any] = with_bux(users).annotate(
        rating=Coalesce(F("ladder_rating__value"), STARTING_RATING),
        experience=Coalesce(F("ladder_rating__experience"), 0),
    )
    return figures


def ladder_rows(order: str) -> QuerySet[Any]:
    """Everyone with a rated match or some Bux, best first by `rating` or `bux`."""
    players = with_figures(User.objects.filter(is_active=True))
    return players.filter(Q(experience__gt=0) | Q(bux__gt=0)).order_by(f"-{order}", "username")
