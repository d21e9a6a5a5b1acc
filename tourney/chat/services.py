"""Saying something in a lobby, and deleting it."""

from collections.abc import Callable
from typing import Any

from django.db.models import Q

from barpoint.core.errors import Forbidden, NotFound
from barpoint.core.models import User
from barpoint.runtime import live
from games.services.chat import MAX_CHARACTERS, MESSAGES, checked_text

from ..clubs.models import Member
from ..events import log
from ..events.editing import check_director, editing
from ..events.entries.muting import check_account_may_speak, check_may_speak
from ..models import Entrant, Event
from .models import MAX_AUTHOR_LENGTH, Line

Person = User | Entrant
"""An account, or the holder of a private link."""


def _entry(event: Event, person: Person) -> Entrant | None:
    if isinstance(person, User):
        return event.entrants.filter(user=person).first()
    return person if person.event_id == event.pk else None


def check_may_read(event: Event, person: Person) -> None:
    if _entry(event, person) is None and not event.is_directed_by(person):
        raise Forbidden("An event's lobby is for its entrants and staff.")


def check_may_write(event: Event, person: Person) -> None:
    check_may_read(event, person)
    if isinstance(person, User):
        check_account_may_speak(event, person)
    else:
        check_may_speak(person)


def may_read(user: User | None, event_id: int) -> bool:
    event = Event.objects.filter(pk=event_id).first()
    return bool(event and user and (_entry(event, user) or event.is_directed_by(user)))


def readers(event_id: int) -> set[int | str]:
    """Its entrants, by account or by private link."""
    return {user or key for user, key in Entrant.objects.filter(event=event_id).values_list("user", "key")}


def is_key_to(key: str, event_id: int) -> bool:
    return Entrant.objects.filter(event=event_id, key=key, user=None).exists()


def say(*, event: Event, person: Person, text: object) -> Line:
    """An account's lines here and at tables count towards one limit."""
    check_may_write(event, person)
    text, entrant = checked_text(text), _entry(event, person)
    user = person if isinstance(person, User) else None
    MESSAGES.spend(user.pk if user else f"entrant-{person.pk}")
    line = event.lobby_lines.create(
        user=user,
        entrant=entrant,
        author=str(entrant or user),
        by_staff=event.is_directed_by(user),
        text=text,
    )
    _show(event.pk)
    return line


def delete(*, event: Event, by: User, line_id: int) -> None:
    check_director(event, by)
    with editing(event.pk, only_results=True) as event:
        line = event.lobby_lines.filter(pk=line_id).first()
        if line is None:
            raise NotFound("This lobby has no such line.")
        if line.text:
            log.record(event, by, "delete-line", name=line.author)
            line.text = ""
            line.save()


def _show(event_id: int) -> None:
    live.changed("lobby", event_id)
    live.changed("staff-lobby", event_id)


def event_changed(event: Event, **signal: Any) -> None:
    _show(event.pk)


def erase_lines(member: Member, user: User | None, erase: Callable[[Any], Any], **signal: Any) -> None:
    lines = Line.objects.filter(event__club=member.club_id)
    theirs = Q(entrant__member=member) | (Q(user=user) if user else Q())
    lines.filter(theirs).update(author=member.name, user=None)
    for line in lines.iterator():
        if (erased := (erase(line.author), erase(line.text))) != (line.author, line.text):
            lines.filter(pk=line.pk).update(
                author=erased[0][:MAX_AUTHOR_LENGTH], text=erased[1][:MAX_CHARACTERS]
            )
