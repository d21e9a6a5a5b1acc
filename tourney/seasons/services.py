import re
from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from barpoint.core.effects import Effects
from barpoint.core.errors import Conflict, Refusal
from barpoint.core.models import User

from ..clubs.access import check_staff, lock
from ..clubs.models import Club
from ..events.stages.stage_settings import clean_fields
from ..roster import tidy
from ..series.models import Series
from .models import Season
from .stored_tables import score_season

MAX_SEASONS = 200
SETTINGS = (
    "name",
    "starts_on",
    "ends_on",
    "series",
    "scoring",
    "attend",
    "win",
    "places",
    "paid_places",
    "best",
)


@transaction.atomic
def create_season(*, club: Club, by: User, **settings: Any) -> Season:
    check_staff(club, by)
    club = lock(club)
    if club.seasons.count() >= MAX_SEASONS:
        raise Conflict(f"A club can have {MAX_SEASONS} seasons.")
    return _save(Season(club=club), **settings)


@transaction.atomic
def change_season(*, season: Season, by: User, **settings: Any) -> Season:
    check_staff(season.club, by)
    return _save(lock(season.club).seasons.get(pk=season.pk), **settings)


@transaction.atomic
def delete_season(*, season: Season, by: User) -> None:
    check_staff(season.club, by)
    lock(season.club).seasons.filter(pk=season.pk).delete()


def effects_of_deleting(season: Season) -> Effects:
    sentences = [_("The season %(name)s is deleted, with its table.") % {"name": season.name}]
    if events := season.events().count():
        stay = ngettext("Its %(count)d event stays.", "Its %(count)d events stay.", events)
        sentences.append(stay % {"count": events})
    return Effects(season, sentences)


def _save(season: Season, series: Iterable[Series] | None = None, **settings: Any) -> Season:
    for name, value in settings.items():
        if name not in SETTINGS:
            raise TypeError(f"{name} is not a setting of a season.")
        setattr(season, name, value)
    season.name = tidy(season.name)
    clean_fields(season, exclude=["club"])
    places = re.split(r"[/,\s]+", season.places.strip()) if season.places.strip() else []
    if not all(re.fullmatch(r"[0-9]{1,5}(\.[0-9]{1,3})?", points) for points in places):
        raise Refusal("Write the points by place as numbers from first place down, such as 5/3/1.")
    season.places = "/".join(places)
    if not (season.attend >= 0 and season.win >= 0):
        raise Refusal("The points for taking part and for a win must be numbers.")
    if season.ends_on < season.starts_on:
        raise Refusal("The season's last day is before its first.")
    if season.starts_on.year < 1900 or season.ends_on.year >= 2200:
        raise Refusal("A season's dates must be between 1900 and 2199.")
    season.save()
    if series is not None:
        if any(one.club_id != season.club_id for one in series):
            raise Refusal("A season can count only its own club's series.")
        season.series.set(series)
    score_season(season)
    return season
