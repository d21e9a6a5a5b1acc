"""Table chat. Spectators have their own, which players see only after the match."""

import hashlib
import json

from django.utils.translation import gettext

from barpoint.core.errors import Forbidden, Refusal
from barpoint.core.limits import Rate
from barpoint.core.models import User
from barpoint.core.timekeeping import now
from barpoint.runtime.publish import publish

from .. import extensions
from ..live import snapshot
from ..live.store import get_match
from ..models import Match, Remark
from .tables import admits

MAX_CHARACTERS = 300
HISTORY = 100
MESSAGES = Rate("chat messages", 10, 10)


def is_open_to(match: Match, user: object, invite: str) -> bool:
    """At a table that was kept for a friend, the chat is for the players and whoever has the link."""
    return match.seat_of(user) is not None or admits(match, invite)


def hears_spectators(match: Match, user: object) -> bool:
    # Not the anonymous either: a player would only have to open a private window.
    return match.is_finished or (isinstance(user, User) and match.seat_of(user) is None)


def history(*, match: Match, user: object, invite: str = "") -> list[Remark]:
    remarks = match.remarks.order_by("-pk")
    if not is_open_to(match, user, invite):
        remarks = remarks.filter(kind=Remark.Kind.NOTE)
    elif not hears_spectators(match, user):
        remarks = remarks.exclude(kind=Remark.Kind.SPECTATORS)
    return list(remarks[:HISTORY])[::-1]


def checked_text(text: object) -> str:
    if not isinstance(text, str) or not 0 < len(text := " ".join(text.split())) <= MAX_CHARACTERS:
        raise Refusal(f"A chat message is text of 1 to {MAX_CHARACTERS} characters.")
    if any(character == "\0" or "\ud800" <= character <= "\udfff" for character in text):
        raise Refusal("A chat message cannot hold a NUL or half a surrogate pair.")
    return text


def say(
    *, match_id: int, user: User | None, text: object, invite: str = "", client_id: object = None
) -> Remark:
    """The same text sent again with the same `client_id` is said once."""
    if user is None:
        raise Forbidden("Log in to chat.")
    text = checked_text(text)
    match = get_match(match_id)
    if not is_open_to(match, user, invite):
        raise Forbidden(gettext("This table's chat is for its players, and whoever has their link."))
    fingerprint = hashlib.sha256(json.dumps(client_id).encode()).hexdigest()
    alike = match.remarks.filter(author=user.username, typed=text, fingerprint=fingerprint)
    if client_id and (earlier := alike.first()):
        return earlier
    seat = match.seat_of(user)
    for check in extensions.chat_checks:
        check(match, user)
    MESSAGES.spend(user.pk)
    kind = Remark.Kind.SPECTATORS if seat is None else Remark.Kind.PLAYERS
    remark = match.remarks.create(
        kind=kind,
        author=user.username,
        typed=text,
        fingerprint=fingerprint,
        after_action=match.version,
        at=now(),
    )
    private = seat is None and not match.is_finished
    group = snapshot.spectators_group(match_id) if private else snapshot.chat_group(match)
    publish(group, snapshot.chat_message(remark))
    return remark
