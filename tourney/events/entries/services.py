"""Who is in an event: entering, checking in, leaving and coming back."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _

from barpoint.core.errors import Conflict, Forbidden, NotFound, Refusal, TooMany
from barpoint.core.models import User
from barpoint.core.statements import Statement
from games.extensions import computers

from ... import signals
from ...clubs import members as club_members
from ...clubs.services import account_named
from ...formats import FormatError
from ...formats.base import MAX_ENTRANTS
from ...models import Entrant, Event, Stage
from ...models.events import private_key
from ...roster import MAX_FILE_BYTES, MAX_NAME_LENGTH, name_key, read_pasted, read_roster, tidy
from .. import log
from ..advancing import free_places
from ..editing import (
    OPEN,
    check_director,
    directing,
    directing_entrant,
    editing,
    own_or_directed,
    refusing,
    reloaded_entrant,
    require_status,
)
from ..loading import load_event
from ..results.outcomes import close_calls, take_out, unsettle
from ..rooms import tables
from ..storing import STAND_IN_NAME
from . import eligibility

MAX_BOTS_PER_ACCOUNT = 1024


def join(*, event: Event, user: User) -> Entrant:
    with editing(event.pk) as event:
        if event.is_under_way and not event.is_directed_by(user):
            raise Conflict("The event has started. Ask its director for a late entry.")
        entrant = Entrant(event=event, name=user.username, user=user, checked_in=event.check_in_is_open)
        eligibility.check_may_join(event, user)
        return _enter(event, user, [entrant])[0]


def add_entrant(
    *,
    event: Event,
    by: User,
    name: str = "",
    bot: str = "",
    username: str = "",
    member: int | None = None,
    rating: float | None = None,
    seed: int | None = None,
) -> Entrant:
    with directing(event, by) as event:
        entrant = Entrant(event=event, rating=rating, seed=seed, checked_in=event.check_in_is_open)
        if member is None:
            identify(event, entrant, by, name=name, bot=bot, username=username)
        elif name or bot or username:
            raise Refusal(
                "A member already has a name and an account, so give nothing else to say who it is."
            )
        else:
            (entrant.member,) = club_members.with_ids(event.club, [member])
        return _enter(event, by, [entrant])[0]


def add_members(*, event: Event, by: User, members: Sequence[int] = (), roster: str = "") -> list[Entrant]:
    """Those who are ticked, unless they are entered already, and then any names that are typed."""
    with directing(event, by) as event:
        if not members and not roster.strip():
            raise Refusal("Tick a member, or type a name.")
        entered, here = set(event.entrants.values_list("member", flat=True)), event.check_in_is_open
        ticked = club_members.with_ids(event.club, members) if members else []
        newcomers = [Entrant(member=member, checked_in=here) for member in ticked if member.pk not in entered]
        added = _enter(event, by, newcomers) if newcomers else []
        return added + (add_roster(event=event, by=by, roster=roster) if roster.strip() else [])


def add_bots(*, event: Event, by: User, level: str, number: int = 1) -> list[Entrant]:
    with directing(event, by) as event:
        names = _bot_names(event, level, number)
        return _enter(event, by, [Entrant(name=name, bot=level, checked_in=True) for name in names])


def add_roster(*, event: Event, by: User, roster: "str | File[bytes]", columns: str = "") -> list[Entrant]:
    """From pasted text or an uploaded file: everybody, or nobody."""
    check_director(event, by)
    with refusing():
        if isinstance(roster, str):
            entries = read_pasted(roster, columns)
        else:
            entries = read_roster(roster.open().read(MAX_FILE_BYTES + 1), columns)
    with editing(event.pk) as event:
        taken = _names_taken(event)
        for entry in entries:
            if name_key(entry.name) in taken:
                raise Conflict(f"Row {entry.row}: {entry.name} is already entered.")
        _require_in_person(event)
        here = event.check_in_is_open
        newcomers = [Entrant(name=e.name, rating=e.rating, seed=e.seed, checked_in=here) for e in entries]
        return _enter(event, by, newcomers)


def identify(event: Event, entrant: Entrant, by: User, *, name: str, bot: str, username: str) -> None:
    """Say who an entrant is: a name, a computer player or an account."""
    name = tidy(name)
    if not (name or bot or username) or (bot and username):
        raise Refusal("Give a name, a computer player's level or an account's username.")
    entrant.user, entrant.bot = account_named(username) if username else None, bot or ""
    entrant.member, entrant.accepted = None, entrant.user in (None, by)
    if bot:
        (numbered,) = _bot_names(event, bot, 1)
        entrant.name, entrant.checked_in = name or numbered, True
    elif entrant.user:
        entrant.name = name or entrant.user.username
    else:
        _require_in_person(event)
        entrant.name = name


def check_newcomers(event: Event, newcomers: Sequence[Entrant]) -> None:
    others = event.entrants.exclude(pk__in=[entrant.pk for entrant in newcomers if entrant.pk])
    taken = set(map(name_key, [STAND_IN_NAME, *others.values_list("name", flat=True)]))
    users, members = (set(others.values_list(column, flat=True)) - {None} for column in ("user", "member"))
    for entrant in newcomers:
        if not 1 <= len(entrant.name) <= MAX_NAME_LENGTH:
            raise Refusal(f"A name has 1 to {MAX_NAME_LENGTH} characters.")
        if name_key(entrant.name) in taken or entrant.user_id in users or entrant.member_id in members:
            raise Conflict(f"{entrant.name} is already entered.")
        taken.add(name_key(entrant.name))
    if others.exclude(status=Entrant.Status.STAND_IN).count() + len(newcomers) > MAX_ENTRANTS:
        raise Conflict(f"An event takes at most {MAX_ENTRANTS:,} entrants.")


def prepare_newcomers(event: Event, newcomers: Sequence[Entrant], by: User) -> None:
    """All that stands between somebody and an entry, new or handed on. It is not saved here."""
    eligibility.find_members(event, newcomers, by)
    check_newcomers(event, newcomers)
    _let_play(event, newcomers, by)


def _let_play(event: Event, entrants: Sequence[Entrant], by: User) -> None:
    for entrant in entrants:
        entrant.event = event
        lift_exclusion(entrant, by)
    eligibility.check_none_banned(event, entrants)
    signals.entering.send(Event, event=event, entrants=entrants)


def exclude(entrant: Entrant, by: User) -> None:
    """Whoever a director has put out cannot enter again unaided."""
    if entrant.user_id not in (None, by.pk):
        by_admin = entrant.event.is_overseen_by(by)
        entrant.event.exclusions.update_or_create(user_id=entrant.user_id, defaults={"by_admin": by_admin})


def lift_exclusion(entrant: Entrant, by: User) -> None:
    """Lift the exclusion of the entrant's account, if it has one and `by` may."""
    if entrant.user_id and (exclusion := entrant.event.exclusions.filter(user=entrant.user_id).first()):
        if exclusion.by_admin and not by.is_site_admin:
            raise Forbidden(
                _("Only a site admin can enter that account, because a site admin put it out of this event."),
                code="admin_ruling",
            )
        if not entrant.event.is_directed_by(by):
            raise Forbidden("The director has taken you out of this event. Ask them to enter you again.")
        exclusion.delete()


def _names_taken(event: Event) -> set[str]:
    return set(map(name_key, event.entrants.values_list("name", flat=True)))


def _require_in_person(event: Event) -> None:
    if event.is_online:
        raise Refusal("Online, players need accounts. Only an in-person event takes entrants by name.")


def _bot_names(event: Event, level: str, number: int) -> list[str]:
    if level not in computers:
        raise Refusal(f"A computer player's level is one of: {', '.join(computers)}.")
    if not event.is_online:
        raise Refusal("Computer players can enter only online events.")
    playing = Entrant.objects.filter(event__owner=event.owner_id, event__status__in=OPEN).exclude(bot="")
    if playing.count() + number > MAX_BOTS_PER_ACCOUNT:
        raise TooMany(f"One director's open events can hold {MAX_BOTS_PER_ACCOUNT:,} computer players.")
    taken = _names_taken(event)
    names = (name for n in count(1) if name_key(name := f"{level.title()} bot {n}") not in taken)
    return [next(names) for _bot in range(number)]


def _enter(event: Event, by: User, newcomers: list[Entrant]) -> list[Entrant]:
    require_status(event, *OPEN)
    prepare_newcomers(event, newcomers, by)
    places = None if event.is_under_way else free_places(event)
    for position, entrant in enumerate(newcomers):
        if places is not None and position >= places:
            entrant.status = Entrant.Status.WAITING
    Entrant.objects.bulk_create(newcomers)
    names = [entrant.name for entrant in newcomers]
    if event.is_under_way:
        log.record(event, by, "late-entry", names=names)
        _seat_late(event, newcomers)
    elif [entrant.user_id for entrant in newcomers] == [by.pk]:
        log.record(event, by, "join", name=names[0])
    else:
        log.record(event, by, "enter", names=names)
    return newcomers


def _seat_late(event: Event, newcomers: Sequence[Entrant]) -> None:
    stage, begun = event.first_stage, tables.begun(event)
    if stage.status == Stage.Status.FINISHED:
        raise Conflict(f"{stage.name} has finished, so it is too late to enter.")
    state = load_event(event).stages[0].state
    players = [player for player in state.players if player.line is not None]
    for entrant in newcomers:
        try:
            (player,), stage.lines = stage.get_format().seat_late(
                replace(state, players=players, lines=stage.lines), entrant.pk, begun
            )
        except FormatError as error:
            raise Conflict(f"{error} {entrant.name} cannot enter.") from error
        players.append(player)
        entrant.rank = len(players)
        stage.entries.create(entrant=entrant, seed=entrant.rank, line=player.line, group=player.group)
    stage.save()


def check_in(*, entrant: Entrant, by: User | None, present: bool = True) -> None:
    with editing(entrant.event_id) as event:
        entrant = own_or_directed(event, entrant.pk, by)
        require_status(event, Event.Status.REGISTERING)
        if not event.check_in_is_open and not event.is_directed_by(by):
            raise Conflict("Check-in is not open.")
        if entrant.checked_in != present:
            log.record(entrant, by, "check-in" if present else "check-out", name=entrant.name)
        entrant.checked_in = present
        entrant.accepted |= _is_own(entrant, by)
        entrant.save()


def accept(*, entrant: Entrant, by: User | None) -> None:
    """Somebody whom a director entered agrees to be called away from their other tables."""
    with editing(entrant.event_id) as event:
        entrant = reloaded_entrant(event, entrant.pk)
        if not _is_own(entrant, by):
            raise Forbidden("Only that player can accept their entry.")
        if not entrant.accepted:
            log.record(entrant, by, "accept", name=entrant.name)
            entrant.accepted = True
            entrant.save()


def _is_own(entrant: Entrant, by: User | None) -> bool:
    return by is None or entrant.user_id == by.pk


def remove(*, entrant: Entrant, by: User | None) -> None:
    """Strike off an entry that has had no part in the draw."""
    with editing(entrant.event_id) as event:
        entrant = own_or_directed(event, entrant.pk, by)
        if entrant.status == Entrant.Status.DISQUALIFIED and not event.is_directed_by(by):
            raise Forbidden("Only a director can lift a disqualification.")
        if entrant.rank is not None:
            raise Conflict(f"{entrant.name} is in the draw, so can only be withdrawn.")
        log.record(entrant, by, "leave" if _is_own(entrant, by) else "remove", name=entrant.name)
        if by is not None:
            exclude(entrant, by)
        entrant.delete()


def edit_entrant(*, entrant: Entrant, by: User, **details: Any) -> None:
    """Any of `name`, `rating` and `seed`."""
    with directing_entrant(entrant, by) as entrant:
        if "name" in details:
            details["name"] = tidy(details["name"])
        if changes := log.changes(vars(entrant), details):
            log.record(entrant, by, "edit", name=entrant.name, changes=changes)
            vars(entrant).update(details)
            check_newcomers(entrant.event, [entrant])
            if "name" in changes and (member := entrant.member):
                club_members.follow_entry_name(
                    member, entrant.name, is_only_entry=member.entries.count() == 1
                )
            entrant.save()


def withdraw(*, entrant: Entrant, by: User | None, reason: str = "") -> None:
    """A player may withdraw without saying why. A director who withdraws somebody makes a ruling."""
    with editing(entrant.event_id) as event:
        entrant = own_or_directed(event, entrant.pk, by)
        if entrant.status == Entrant.Status.WITHDRAWN:
            return
        require_status(event, *OPEN)
        if entrant.status == Entrant.Status.DISQUALIFIED or (event.is_under_way and entrant.rank is None):
            raise Conflict(f"{entrant.name} is not playing: {entrant.get_status_display().lower()}.")
        if by is None or _is_own(entrant, by):
            log.record(entrant, by, "withdrew", reason, name=entrant.name)
        else:
            log.rule(entrant, by, "withdraw", reason, name=entrant.name)
            exclude(entrant, by)
        take_out(entrant, Entrant.Status.WITHDRAWN, Statement("table.withdrew", {"name": entrant.name}))


def admit(*, entrant: Entrant, by: User, reason: str) -> None:
    """Let in somebody who is withdrawn, disqualified, absent or on the waiting list."""
    with directing_entrant(entrant, by) as entrant:
        event = entrant.event
        if entrant.status == Entrant.Status.ACTIVE:
            raise Conflict(f"{entrant.name} is already playing.")
        require_status(event, *OPEN, *([Event.Status.FINISHED] if entrant.rank else []))
        readmit(entrant, by, reason)
        if event.is_under_way and entrant.rank is None:
            _seat_late(event, [entrant])


def readmit(entrant: Entrant, by: User, reason: str) -> None:
    log.rule(entrant, by, "admit", reason, name=entrant.name, was=entrant.status, drawn=bool(entrant.rank))
    _let_play(entrant.event, [entrant], by)
    close_calls(entrant.event, entrant.calls.filter(pairing=None))
    entrant.status, entrant.checked_in = Entrant.Status.ACTIVE, True
    entrant.save()
    unsettle([entrant])


def entry_for_link(key: str) -> Entrant:
    """A private link works only for as long as its entry has no account."""
    entrant = Entrant.objects.select_related("event").filter(key=key, user=None, bot="").first()
    if entrant is None:
        raise NotFound("This private link leads to no entry. If the entry has been claimed, log in instead.")
    return entrant


def claim(*, entrant: Entrant, user: User) -> None:
    """The holder of a private link makes the entry their account's. Its Bux and ratings follow."""
    with editing(entrant.event_id) as event:
        entrant = reloaded_entrant(event, entrant.pk)
        if not entrant.has_private_link:
            raise Conflict("This entry already belongs to an account.")
        if event.entrants.filter(user=user).exists():
            raise Conflict("Your account already has an entry in this event.")
        entrant.user, entrant.key = user, private_key()
        lift_exclusion(entrant, user)
        log.record(entrant, user, "claim", name=entrant.name, username=user.username)
        entrant.save()
        unsettle([entrant])
    signals.entry_claimed.send(Entrant, entrant=entrant)
