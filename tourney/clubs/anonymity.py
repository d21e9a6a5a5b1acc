"""Making a member anonymous. It is the one change that rewrites logs."""

import re
from collections.abc import Collection, Iterable
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet

from barpoint.core.errors import Conflict, Forbidden
from barpoint.core.models import User
from games.models import Action, Match, Remark

from ..events.broadcasts import show_change
from ..models import Announcement, DirectorCall, Entrant, Event, Ruling
from ..roster import name_key
from . import members, signals
from .discipline import strike_off
from .identity import events_of, lock_events_of
from .models import Club, Member, Sanction, claim_key

#: Values under these keys are the program's own words, even where somebody is named like one.
NOT_NAMES = frozenset({"kind", "round", "outcome", "method", "was", "stage", "bot", "why", "status"})
#: Log entries that a player makes about themselves, which would name their account.
OWN_KINDS = (
    *("join", "check-in", "check-out", "accept", "leave", "withdrew", "claim"),
    *("sign-up", "decline", "confirmed", "remove"),
)


class Eraser:
    """Puts a label in place of some names, in text or anywhere in JSON. Longer names that hold one stay."""

    def __init__(
        self, names: Collection[str], label: str, others: Iterable[str], *, whole_values: bool = False
    ) -> None:
        """With `whole_values`, a name inside a longer text stays."""
        self.label = label
        self.keys = set(map(name_key, names))
        longer = [other for other in others if any(key in name_key(other) for key in self.keys)]
        self.keys -= set(map(name_key, longer))
        # A name of one word may also be an ordinary word, so only that has to match in case.
        spellings = sorted({*names, *longer, label}, key=len, reverse=True)
        choices = (f"(?i:{re.escape(name)})" if " " in name else re.escape(name) for name in spellings)
        before, after = (r"\A", r"\Z") if whole_values else (r"(?<!\w)", r"(?!\w)")
        self.pattern = re.compile(f"{before}(?:{'|'.join(choices)}){after}")

    def __call__(self, value: Any) -> Any:
        if isinstance(value, str):
            return self.pattern.sub(
                lambda found: self.label if name_key(found[0]) in self.keys else found[0], value
            )
        if isinstance(value, list):
            return [self(item) for item in value]
        if isinstance(value, dict):
            return {key: item if key in NOT_NAMES else self(item) for key, item in value.items()}
        return value

    def in_rows(self, rows: QuerySet[Any], *columns: str) -> list[int]:
        """Returns the ids of the rows that changed."""
        changed = []
        for pk, *values in list(rows.values_list("pk", *columns)):
            if (erased := self(values)) != values:
                changes = {
                    column: self._fitted(new, rows.model._meta.get_field(column).max_length)
                    for column, old, new in zip(columns, values, erased, strict=True)
                    if new != old
                }
                rows.model._base_manager.filter(pk=pk).update(**changes)  # Past a log's guard.
                changed.append(pk)
        return changed

    @staticmethod
    def _fitted(value: Any, length: int | None) -> Any:
        return value[:length] if isinstance(value, str) else value


def anonymise(*, member: Member, by: User) -> Member:
    """Their results stay, under a label. It cannot be undone."""
    if member.user_id != by.pk and not member.club.is_run_by(by):
        raise Forbidden("Only that member and the club's staff can do that.")
    with transaction.atomic():
        lock_events_of(member)
        member = members.locked(member)
        if playing := events_of(member).filter(venue=Event.Venue.ONLINE, status__in=Event.UNDER_WAY).first():
            raise Conflict(f"{member.name} is in {playing}, which has to end first.")
        if not member.club.is_run_by(by) and member.sanctions.bans_in_force().exists():
            raise Conflict("While you are banned, only the club's staff can make you anonymous.")
        user, selves = member.user, _selves(member)
        label = members.free_name(member.club, f"Anonymous {member.pk}", member)
        erase = _eraser(member, selves, label)
        for event in events_of(member).filter(status=Event.Status.REGISTERING):
            strike_off(member, event, by)
        member.entries.update(name=label)
        member.appearances.update(name=label)
        _erase_from_events(member, erase)
        _erase_from_tables(member, erase)
        erase.in_rows(Sanction.objects.filter(member__club=member.club), "reason", "lift_reason")
        erase.in_rows(Club.objects.filter(pk=member.club_id), "news", "description")
        for each in selves:
            each.invitations.all().delete()
            vars(each).update(name=label, name_key=name_key(label), email="", federation_number="")
            each.user, each.key, each.former_names, each.before_merge = None, claim_key(), [], None
            each.anonymous, each.status = True, Member.Status.GUEST
            each.save()
        signals.anonymised.send(Member, member=member, user=user, erase=erase)
    return member


def _selves(member: Member) -> list[Member]:
    """With everybody who was merged into them."""
    return [member, *(each for merged in member.merged.all() for each in _selves(merged))]


def _eraser(member: Member, selves: list[Member], label: str) -> Eraser:
    names = {name for each in selves for name in (each.name, each.email, *each.former_names)}
    for rows in (member.entries, member.appearances):
        names |= {name for row in rows.values_list("name", "user__username") for name in row}
    names.add(member.user.username if member.user else "")
    others = member.club.members.exclude(pk__in=[each.pk for each in selves]).values_list("name", flat=True)
    return Eraser([name for name in names if name], label, others)


def _erase_from_events(member: Member, erase: Eraser) -> None:
    """All of the club's, since a log also names whoever was invited, or entered and was struck off."""
    events = member.club.events.all()
    rulings = erase.in_rows(Ruling.objects.filter(event__in=events), "parameters", "stored_text", "reason")
    naming = Ruling._base_manager.filter(pk__in=rulings)
    accounts = {member.user_id, *member.entries.values_list("user", flat=True)} - {None}
    naming.filter(by__in=accounts, kind__in=OWN_KINDS).update(by=None)
    erase.in_rows(Announcement.objects.filter(event__in=events), "text")
    erase.in_rows(DirectorCall.objects.filter(event__in=events), "message")
    erase.in_rows(events, "description")
    changed = {*naming.values_list("event", flat=True), *events_of(member).values_list("pk", flat=True)}
    Event.objects.filter(pk__in=changed).update(version=F("version") + 1)
    for event_id in changed:
        show_change(event_id)


def erase_from_matches(matches: QuerySet[Match], erase: Eraser) -> None:
    theirs = erase.in_rows(matches, "seats", "stored_ending", "stored_original")
    erase.in_rows(Remark.objects.filter(match__in=matches), "author", "typed", "statement")
    erase.in_rows(Action.objects.filter(match__in=theirs).exclude(kind__in=("roll", "play")), "data")


def _erase_from_tables(member: Member, erase: Eraser) -> None:
    matches = Match.objects.filter(
        owner__in=[f"event:{pk}" for pk in events_of(member).values_list("pk", flat=True)]
    )
    erase_from_matches(matches, erase)
    # Or the account's own page would list the match.
    accounts = Entrant.objects.filter(member=member).values("user")
    for seat in ("white", "black"):
        at_seat = Q(**{f"{seat}__in": accounts}) | Q(**{f"{seat}__in": member.appearances.values("user")})
        matches.filter(at_seat, status=Match.Status.FINISHED).update(**{seat: None})
