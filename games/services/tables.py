"""Making matches: players' own tables, and those that players are called to."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db import transaction

from barpoint.core.errors import Conflict, Forbidden, Refusal, TooMany
from barpoint.core.limits import Rate
from barpoint.core.models import User
from barpoint.core.timekeeping import now

from .. import codec, engine, extensions
from ..live.store import create, locked_table, locked_tables
from ..live.table import Status, Table, new_clock
from ..models import CASUAL, TIMERS, Match, Seat, still_seated
from ..policy import CALLED, FRIENDLY, RANKED, Policy
from ..wording import say

TABLES_PER_ACCOUNT = 10
COMPUTER_TABLES_PER_ACCOUNT = 5
NEW_TABLES = Rate("new tables", 60, 60)
OPEN_SEAT_SECONDS = 30 * 60
DAY = 24 * 3600
TIMED_SECONDS = 10 * 60
DELAY_SECONDS = 12
RESERVE_SECONDS_PER_POINT = 120
DEFAULT_COMPUTER = "normal"
OPPONENTS = ("open", "link", "computer")


class Occupant(NamedTuple):
    """A person, or a computer player's level."""

    name: str
    user_id: int | None = None
    bot: str = ""
    may_interrupt: bool = True
    """Being called pauses this player's casual tables. Only for somebody who has agreed to be called."""


@dataclass(frozen=True, kw_only=True)
class NewMatch:
    """A match to call two players to. It starts when both are ready, and not before `starts_at`.

    In a timed variant `starts_at` is START, and without it the policy may hold the table.
    With `reserve_seconds` it is played on a match clock, and `turn_seconds` is the delay.
    """

    title: str
    link: str
    rules: engine.Rules
    players: tuple[Occupant, Occupant]
    policy: Policy = CALLED
    owner: str = ""
    turn_seconds: int = TIMERS["normal"]
    reserve_seconds: int | None = None
    grace_seconds: int = 60
    no_show_seconds: int = 300
    timed_seconds: int | None = TIMED_SECONDS
    starts_at: datetime | None = None


def checked_rules(variant: str, house: Mapping[str, str], length: int, *, cube: bool = True) -> engine.Rules:
    try:
        return engine.Rules(engine.get_variant(variant, **house), length, cube)
    except engine.EngineError as error:
        raise Refusal(str(error)) from None


def build_match(
    rules: engine.Rules,
    players: tuple[Occupant, Occupant],
    *,
    policy: Policy = CALLED,
    title: str = "",
    **fields: Any,
) -> Table:
    """A match at its start. The caller moves the table on and stores it with `create`."""
    match = Match(
        variant=rules.variant.key,
        house=dict(rules.variant.house),
        length=rules.length,
        cube=rules.cube,
        crawford=rules.crawford,
        transcript=rules.transcript,
        head_start=list(rules.head_start) if any(rules.head_start) else None,
        white_score=rules.head_start[0],
        black_score=rules.head_start[1],
        stored_policy=policy.to_json(),
        title=title[:200],
        white_id=players[0].user_id,
        black_id=players[1].user_id,
        seats=[vars(Seat(player.name, player.bot)) for player in players],
        state=codec.state_to_json(engine.Match.new(rules)),
        created_at=now(),
        waiting_since=now(),
        **fields,
    )
    if rules.variant.turn_seconds:
        match.turn_seconds, match.reserve_seconds = rules.variant.turn_seconds, None
    match.time_left = match.timed_seconds = match.timed_seconds if rules.variant.timed else None
    match.clock = codec.clock_to_json(new_clock(match))
    return Table(match)


@transaction.atomic
def call_matches(wanted: Sequence[NewMatch]) -> list[Match]:
    """Open many tables in a few queries. The matches come back in the order given."""
    tables = [build_match(**vars(terms)) for terms in wanted]
    for table in tables:
        table.commit_to_seed()
        table.call_players()
    create(tables)
    transaction.on_commit(lambda: _set_aside_casual_tables(wanted), robust=True)
    return [table.match for table in tables]


def _set_aside_casual_tables(wanted: Sequence[NewMatch]) -> None:
    """A ranked game gives way only to a person, or anybody could stop one by calling up a computer."""
    called = {user_id for terms in wanted for user_id in _interruptible(terms)}
    called_to_person = {
        user_id
        for terms in wanted
        if not any(player.bot for player in terms.players)
        for user_id in _interruptible(terms)
    }
    playing = still_seated(*called).filter(CASUAL, status=Status.PLAYING)
    if not playing.exists():
        return
    with locked_tables(playing) as tables:
        for table in tables:
            leaving = called_to_person if table.match.ranked else called
            if table.match.status == Status.PLAYING and leaving.intersection(table.match.user_ids):
                _set_aside(table, leaving)


def _interruptible(terms: NewMatch) -> list[int]:
    return [player.user_id for player in terms.players if player.user_id and player.may_interrupt]


def _set_aside(table: Table, leaving: set[int]) -> None:
    for seat, user_id in zip(table.seats, table.match.user_ids, strict=True):
        seat.called_away = user_id in leaving
    table.match.pause, table.match.no_show_seconds = Match.Pause.ELSEWHERE, DAY
    table.log_statement("pause", None, say("paused", why=Match.Pause.ELSEWHERE.value))
    table.call_players()


@transaction.atomic
def open_table(
    *,
    host: User,
    opponent: str = "open",
    level: str = DEFAULT_COMPUTER,
    ranked: bool = False,
    variant: str = "standard",
    house: Mapping[str, str] | None = None,
    length: int | None = None,
    cube: bool = True,
    timer: str = "normal",
    timed_seconds: int = TIMED_SECONDS,
) -> Match:
    """`opponent` is open (listed on the home page), link or computer. `timer` is one of TIMERS, or clock."""
    if length is None:
        fixed = engine.variants.variant_classes().get(variant, engine.Variant).fixed_length
        length = fixed or 0
    rules = checked_rules(variant, house or {}, length, cube=cube)
    if ranked and (not rules.variant.rated or (length, timer, level) != (0, "normal", DEFAULT_COMPUTER)):
        raise Refusal("A ranked table uses the defaults: one game of backgammon, Normal timer and computer.")
    if level not in extensions.computers:
        raise Refusal(
            f"There is no computer player {level!r}. Choose from: {', '.join(extensions.computers)}."
        )
    NEW_TABLES.spend(host.pk)
    check_room(host, against_computer=opponent == "computer")
    guest = Occupant(f"Computer ({level.title()})", bot=level) if opponent == "computer" else Occupant("")
    table = build_match(
        rules,
        (Occupant(host.username, host.pk), guest),
        policy=RANKED if ranked else FRIENDLY,
        ranked=ranked,
        invite=secrets.token_urlsafe(12) if opponent == "link" else "",
        turn_seconds=DELAY_SECONDS if timer == "clock" else TIMERS[timer],
        reserve_seconds=RESERVE_SECONDS_PER_POINT * max(length, 1) if timer == "clock" else None,
        timed_seconds=timed_seconds,
    )
    table.commit_to_seed()
    if guest.bot:
        table.call_players()
    else:
        table.match.status = Status.OPEN
        table.match.ready_by = table.after(DAY if table.match.invite else OPEN_SEAT_SECONDS)
    create([table])
    return table.match


def admits(match: Match, invite: str) -> bool:
    return not match.invite or secrets.compare_digest(invite.encode(), match.invite.encode())


def take_seat(*, match_id: int, user: User, invite: str = "") -> Match:
    with locked_table(match_id) as table:
        match = table.match
        if match.seat_of(user) is not None:
            return match
        if match.status != Status.OPEN:
            raise Conflict("This table has no open seat.")
        if not admits(match, invite):
            raise Forbidden("This seat is kept for whoever has the host's link.")
        check_room(user, against_computer=False)
        match.black, table.seats[1].name = user, user.username
        table.log("join", 1, name=user.username)
        table.call_players()
    return match


def check_room(user: User, *, against_computer: bool) -> None:
    User.objects.select_for_update(no_key=True).get(pk=user.pk)  # One account's requests take turns.
    seats = list(still_seated(user.pk).filter(CASUAL).values_list("seats", flat=True))
    if len(seats) >= TABLES_PER_ACCOUNT:
        raise TooMany(f"You can sit at {TABLES_PER_ACCOUNT} tables at once. Finish or leave one first.")
    if against_computer and sum(bool(guest["bot"]) for _, guest in seats) >= COMPUTER_TABLES_PER_ACCOUNT:
        raise TooMany(
            f"You can play {COMPUTER_TABLES_PER_ACCOUNT} computers at once. Finish or leave a table first."
        )
