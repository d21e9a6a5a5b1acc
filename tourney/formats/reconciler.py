"""The one reconciler: from what is stored and what a format says, the pairings as they should be stored."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from .values import STAND_IN, Meeting, Node, State, Status, StoredPairing

Lengths = Mapping[tuple[str, int], int]
"""The director's own match lengths, by bracket and round."""


class Reconciled(NamedTuple):
    pairings: list[StoredPairing]
    #: The positions in `pairings` of those that can be played now.
    playable: list[int]
    #: Whether it decided any match, by forfeit.
    has_forfeits: bool


def reconcile(
    stored: Iterable[StoredPairing],
    meetings: Mapping[Node, Meeting],
    is_released: Callable[[Node], bool],
    lengths: Lengths,
    *,
    ended: bool = False,
) -> Reconciled:
    """A pairing that was called never changes its players: it is left out, and a new one takes its node."""
    by_node = {pairing.node: pairing for pairing in stored}
    pairings: list[StoredPairing] = []
    playable, has_forfeits = [], False
    for node, meeting in meetings.items():
        state, old = meeting.state, by_node.get(node)
        if state is State.DECIDED:
            assert old is not None
            pairings.append(old)
            continue
        if state is State.EMPTY or (ended and (state is not State.BYE or not is_released(node))):
            continue
        if not is_released(node):
            state = State.WAITING
        if old and old.is_called:
            goes_on = old.status is Status.READY and state in (State.READY, State.FORFEITED)
            old = old if goes_on and old.seats == (meeting.first, meeting.second) else None
        status = _STATUSES.get(state) or (Status.READY if old and old.is_called else Status.WAITING)
        if state is State.READY:
            playable.append(len(pairings))
        has_forfeits |= state is State.FORFEITED
        pairings.append(
            StoredPairing(
                old.id if old else 0,
                node,
                meeting.first,
                meeting.second,
                meeting.winner if state in _STATUSES and isinstance(meeting.winner, int) else None,
                status,
                old.points if old and old.is_called else lengths.get(node[:2], meeting.points),
                meeting.group,
                meeting.rematch,
                "forfeit" if state is State.FORFEITED else "",
                old.scores if old and status is Status.READY else None,
                old.variant if old else "",
            )
        )
    return Reconciled(pairings, playable, has_forfeits)


def as_stored(stored: Iterable[StoredPairing], meetings: Mapping[Node, Meeting]) -> Reconciled:
    """What `reconcile` gives for pairings that it would not change, without the work."""
    by_node = {pairing.node: pairing for pairing in stored}
    return Reconciled(list(filter(None, map(by_node.get, meetings))), [], False)


_STATUSES = {State.BYE: Status.BYE, State.FORFEITED: Status.FINISHED}


def call_players(stages: Sequence[Reconciled], *, paused: bool, one_at_a_time: bool = True) -> None:
    """Mark as ready each playable pairing whose players are free, earliest stage and round first.

    Those already called go first. In a pause they stay called, but no new one is.
    Without `one_at_a_time`, as in a league, a ready pairing keeps nobody busy.
    """
    busy: set[int | None] = set()
    for already_called in (True, False):
        for pairings, playable, _ in stages:
            for _, index in sorted((pairings[index].node.round, index) for index in playable):
                pairing = pairings[index]
                if (pairing.status is Status.READY) != already_called:
                    continue
                if busy.isdisjoint(pairing.seats) and (already_called or not paused):
                    busy.update(seat for seat in pairing.seats if one_at_a_time and seat != STAND_IN)
                    pairings[index] = pairing._replace(status=Status.READY)
                elif already_called:  # A ruling has put one of its players back at an earlier table.
                    pairings[index] = pairing._replace(id=0, status=Status.WAITING, scores=None)


class Differences(NamedTuple):
    gone: list[StoredPairing]
    changed: list[tuple[StoredPairing, StoredPairing]]
    new: list[StoredPairing]


def differences(stored: Iterable[StoredPairing], due: Iterable[StoredPairing]) -> Differences:
    before = {pairing.id: pairing for pairing in stored}
    changed, new = [], []
    for pairing in due:
        if not pairing.id:
            new.append(pairing)
        elif (old := before.pop(pairing.id)) != pairing:
            changed.append((old, pairing))
    return Differences(list(before.values()), changed, new)
