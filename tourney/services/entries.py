"""Who is in an event: entering, checking in, leaving and coming back."""

from collections.abc import Sequence
from itertools import count

from django.core.files import File

from barpoint.core.errors import Conflict, Forbidden, Refusal, TooMany
from barpoint.core.models import User
from barpoint.core.timekeeping import now
from games.seams import computers

from ..formats.base import MAX_ENTRANTS
from ..formats.knockout import seed_lines
from ..models import Entrant, Event, Pairing
from ..roster import MAX_FILE_BYTES, MAX_NAME_LENGTH, read_pasted, read_roster, tidy
from ..standings import bracket_of, load_facts, load_field
from . import tables
from .editing import (
    check_director,
    directing,
    directing_entrant,
    editing,
    refusing,
    reloaded_entrant,
    require_status,
    rule,
)
from .outcomes import drop_proposal, take_out, unsettle
from .progress import free_places
from .setup import account_named
from .swiss_rounds import STAND_IN_NAME

MAX_BOTS_PER_ACCOUNT = 1024
OPEN = (Event.Status.REGISTERING, *Event.UNDER_WAY)


def join(*, event: Event, user: User) -> Entrant:
    with editing(event.pk) as event:
        if event.is_under_way and not event.is_directed_by(user):
            raise Conflict("The event has started. Ask its director for a late entry.")
        entrant = Entrant(name=user.username, user=user, checked_in=event.check_in_is_open)
        return _enter(event, [entrant])[0]


def add_entrant(
    *,
    event: Event,
    by: User,
    name: str = "",
    bot: str = "",
    username: str = "",
    rating: float | None = None,
    seed: int | None = None,
) -> Entrant:
    with directing(event, by) as event:
        entrant = Entrant(rating=rating, seed=seed, checked_in=event.check_in_is_open)
        identify(event, entrant, name=name, bot=bot, username=username)
        return _enter(event, [entrant])[0]


def add_bots(*, event: Event, by: User, level: str, number: int = 1) -> list[Entrant]:
    with directing(event, by) as event:
        names = _bot_names(event, level, number)
        return _enter(event, [Entrant(name=name, bot=level, checked_in=True) for name in names])


def add_roster(*, event: Event, by: User, roster: "str | File[bytes]") -> list[Entrant]:
    """From pasted text or an uploaded file: everybody, or nobody."""
    check_director(event, by)
    with refusing():
        entries = (
            read_pasted(roster) if isinstance(roster, str) else read_roster(roster.read(MAX_FILE_BYTES + 1))
        )
    with editing(event.pk) as event:
        taken = _names_taken(event)
        for entry in entries:
            if entry.name.casefold() in taken:
                raise Conflict(f"Row {entry.row}: {entry.name} is already entered.")
        _require_in_person(event)
        here = event.check_in_is_open
        return _enter(
            event, [Entrant(name=e.name, rating=e.rating, seed=e.seed, checked_in=here) for e in entries]
        )


def identify(event: Event, entrant: Entrant, *, name: str, bot: str, username: str) -> None:
    """Say who an entrant is: a name, a computer player or an account."""
    name = tidy(name)
    if not (name or bot or username) or (bot and username):
        raise Refusal("Give a name, a computer player's level or an account's username.")
    entrant.user, entrant.bot = account_named(username) if username else None, bot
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
    taken = {name.casefold() for name in others.values_list("name", flat=True)} | {STAND_IN_NAME.casefold()}
    for entrant in newcomers:
        if not 1 <= len(entrant.name) <= MAX_NAME_LENGTH:
            raise Refusal(f"A name has 1 to {MAX_NAME_LENGTH} characters.")
        if entrant.name.casefold() in taken or (entrant.user and others.filter(user=entrant.user).exists()):
            raise Conflict(f"{entrant.name} is already entered.")
    if others.exclude(status=Entrant.Status.STAND_IN).count() + len(newcomers) > MAX_ENTRANTS:
        raise Conflict(f"An event takes at most {MAX_ENTRANTS:,} entrants.")


def _names_taken(event: Event) -> set[str]:
    return {name.casefold() for name in event.entrants.values_list("name", flat=True)}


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
    names = (name for n in count(1) if (name := f"{level.title()} bot {n}").casefold() not in taken)
    return [next(names) for _ in range(number)]


def _enter(event: Event, newcomers: list[Entrant]) -> list[Entrant]:
    require_status(event, *OPEN)
    check_newcomers(event, newcomers)
    places = None if event.is_under_way else free_places(event)
    for position, entrant in enumerate(newcomers):
        entrant.event = event
        if places is not None and position >= places:
            entrant.status = Entrant.Status.WAITING
    Entrant.objects.bulk_create(newcomers)
    if event.is_under_way:
        for entrant in newcomers:
            _seat_late(entrant)
    return newcomers


def _seat_late(entrant: Entrant) -> None:
    event = entrant.event
    if event.is_knockout:
        entrant.line = _unplayed_bye(event, entrant)
    elif event.rounds is not None and event.released_rounds >= event.rounds:
        raise Conflict("The last round has begun, so there is none left to enter.")
    entrant.rank = event.entrants.exclude(rank=None).count() + 1
    entrant.status = Entrant.Status.ACTIVE
    entrant.save()
    drop_proposal(entrant)


def _unplayed_bye(event: Event, entrant: Entrant) -> int:
    """An empty line whose bye has led to no match yet; failing that, to one that has only been called."""
    field, facts = load_field(event), load_facts(event)
    under_way = tables.begun(event)
    called = [fact for fact in facts if fact.status in (Pairing.Status.READY, Pairing.Status.FINISHED)]
    # The bracket knows what each node is fed by, so this finds every first-round slot behind a pairing.
    meetings = bracket_of(event, field, facts).meetings
    harm: dict[int, int] = {}
    for fact in called:
        weight = 2 if fact.status == Pairing.Status.FINISHED or fact.id in under_way else 1
        sources = [fact.node]
        while sources:
            node = sources.pop()
            feeders = [source for _, source, _ in meetings[node].feeds if source]
            sources += [source for source in feeders if None in meetings[source][1:3]]
            if not feeders:
                harm[node.slot] = max(harm.get(node.slot, 0), weight)
    seeds = seed_lines(event.lines)
    empty = [line for line in range(event.lines) if line not in field.lines and harm.get(line // 2, 0) < 2]
    if not empty:
        raise Conflict(f"There is no unplayed bye left for {entrant.name}.")
    return min(empty, key=lambda line: (harm.get(line // 2, 0), seeds[line]))


def _own_or_directed(event: Event, entrant: Entrant, by: User | None) -> Entrant:
    """`by` is None for the holder of the entrant's private link."""
    entrant = reloaded_entrant(event, entrant.pk)
    if by is not None and entrant.user_id != by.pk and not event.is_directed_by(by):
        raise Forbidden("Only that player and the event's directors can do that.")
    return entrant


def check_in(*, entrant: Entrant, by: User | None, present: bool = True) -> None:
    with editing(entrant.event_id) as event:
        entrant = _own_or_directed(event, entrant, by)
        require_status(event, Event.Status.REGISTERING)
        if not event.check_in_is_open and not event.is_directed_by(by):
            raise Conflict("Check-in is not open.")
        entrant.checked_in = present
        entrant.save()


def remove(*, entrant: Entrant, by: User | None) -> None:
    """Strike off an entry that has had no part in the draw."""
    with editing(entrant.event_id) as event:
        entrant = _own_or_directed(event, entrant, by)
        if entrant.status == Entrant.Status.DISQUALIFIED and not event.is_directed_by(by):
            raise Forbidden("Only a director can lift a disqualification.")
        if entrant.rank is not None:
            raise Conflict(f"{entrant.name} is in the draw, so can only be withdrawn.")
        entrant.delete()


def edit_entrant(*, entrant: Entrant, by: User, name: str, rating: float | None, seed: int | None) -> None:
    with directing_entrant(entrant, by) as entrant:
        entrant.name, entrant.rating, entrant.seed = tidy(name), rating, seed
        check_newcomers(entrant.event, [entrant])
        entrant.save()


def withdraw(*, entrant: Entrant, by: User | None, reason: str = "") -> None:
    """A player may withdraw without saying why. A director who withdraws somebody makes a ruling."""
    with editing(entrant.event_id) as event:
        entrant = _own_or_directed(event, entrant, by)
        if entrant.status == Entrant.Status.WITHDRAWN:
            return
        require_status(event, *OPEN)
        if entrant.status == Entrant.Status.DISQUALIFIED or (event.is_under_way and entrant.rank is None):
            raise Conflict(f"{entrant.name} is not playing: {entrant.get_status_display().lower()}.")
        if by is not None and entrant.user_id != by.pk:
            rule(entrant, by, "withdraw", f"Withdrew {entrant.name}.", reason)
        take_out(entrant, Entrant.Status.WITHDRAWN, f"{entrant.name} withdrew.")


def admit(*, entrant: Entrant, by: User, reason: str) -> None:
    """Let in somebody who is withdrawn, disqualified, absent or on the waiting list."""
    with directing_entrant(entrant, by) as entrant:
        event = entrant.event
        if entrant.status == Entrant.Status.ACTIVE:
            raise Conflict(f"{entrant.name} is already playing.")
        require_status(event, *OPEN, *([Event.Status.FINISHED] if entrant.rank else []))
        rule(entrant, by, "admit", f"{'Readmitted' if entrant.rank else 'Admitted'} {entrant.name}.", reason)
        entrant.calls.filter(pairing=None, answered_at=None).update(answered_at=now())
        if event.is_under_way and entrant.rank is None:
            _seat_late(entrant)
        else:
            entrant.status, entrant.checked_in = Entrant.Status.ACTIVE, True
            entrant.save()
            unsettle([entrant])
            drop_proposal(entrant)


def claim(*, entrant: Entrant, user: User) -> None:
    """The holder of a private link makes the entry their account's. Its Bux and ratings follow."""
    with editing(entrant.event_id) as event:
        entrant = reloaded_entrant(event, entrant.pk)
        if entrant.user_id is not None or entrant.bot:
            raise Conflict("This entry already belongs to an account.")
        if event.entrants.filter(user=user).exists():
            raise Conflict("Your account already has an entry in this event.")
        entrant.user = user
        entrant.save()
        unsettle([entrant])
