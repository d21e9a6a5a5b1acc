"""Whom a notice is for: an account, or an entrant who has only a private link."""

from collections.abc import Collection, Iterable
from typing import Any, NamedTuple
from urllib.parse import urldefrag

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import is_valid_path, reverse

from barpoint.core.accounts.services import current_user
from barpoint.core.models import User

from ..events.entries.services import entry_for_link
from ..models import Entrant
from .kinds import TOPICS, Topic
from .models import Choice, Notice, Subscription, Way

Person = User | Entrant


class Owner(NamedTuple):
    user_id: int | None
    entrant_id: int | None


def owner_of(person: Person) -> Owner:
    """An entrant who has an account is that account."""
    if isinstance(person, User):
        return Owner(person.pk, None)
    return Owner(person.user_id, None if person.user_id else person.pk)


def person_for(request: HttpRequest, key: str | None) -> Person:
    """The holder of a private link's key or, with none, whoever is logged in."""
    return current_user(request) if key is None else entry_for_link(key)


def columns_of(person: Person) -> dict[str, Any]:
    return owner_of(person)._asdict()


def owned_by(owners: Collection[tuple[int | None, int | None]]) -> Q:
    users, entrants = ({owner[side] for owner in owners} - {None} for side in (0, 1))
    return Q(user__in=users) | Q(entrant__in=entrants)


def notices_of(person: Person) -> QuerySet[Notice]:
    return Notice.objects.filter(**columns_of(person)).order_by("-told_at", "-pk")


def subscriptions_of(person: Person) -> QuerySet[Subscription]:
    key = person.key if isinstance(person, Entrant) else ""
    return Subscription.objects.filter(**columns_of(person), entry_key=key).order_by("pk")


def topics_for(person: Person) -> list[Topic]:
    return [topic for topic in TOPICS.values() if isinstance(person, User) or not topic.needs_account]


class Wishes:
    """What some people want by which way, read in one query."""

    def __init__(self, owners: Iterable[tuple[int | None, int | None]]) -> None:
        choices = Choice.objects.filter(owned_by(list(owners)))
        self._chosen = {(choice.owner_ids, choice.topic, choice.way): choice.wanted for choice in choices}

    def wanted(self, owner: tuple[int | None, int | None], topic: Topic, way: str) -> bool:
        return self._chosen.get((owner, topic.key, way), way in topic.ways)


def choices_of(person: Person) -> dict[str, dict[str, bool]]:
    owner = owner_of(person)
    wishes = Wishes([owner])
    return {
        topic.key: {way: wishes.wanted(owner, topic, way) for way in Way.values}
        for topic in topics_for(person)
    }


def page_of(name: str, person: Person | None) -> str:
    """Each page about notices has one address for accounts, and one under every private link."""
    return reverse(f"notices:{name}", kwargs={"key": person.key} if isinstance(person, Entrant) else {})


def link_of(notice: Notice) -> str:
    """A notice stores an account's link. The holder of a private link has the same pages under it."""
    if (entrant := notice.entrant) is None:
        return notice.link
    event_page = reverse("tourney:event", args=[entrant.event_id])
    private = entrant.private_url + notice.link.removeprefix(event_page).removeprefix("/")
    return private if is_valid_path(urldefrag(private).url) else notice.link
