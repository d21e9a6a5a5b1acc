"""What a director can do to one entrant, and to a call from one."""

from functools import partial

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Preview

from ...formats.base import MAX_ENTRANTS
from ...models import Entrant
from ...roster import MAX_NAME_LENGTH, MAX_RATING
from .. import adjudication, sights
from ..acting import player_too
from ..actions import levels
from ..inputs import reason
from ..results import match_rulings, reports
from . import services as entries

Status = Entrant.Status

ACTIONS = {
    "check-in": Action(
        "Check in",
        entries.check_in,
        (inputs.api_only(inputs.flag("present", "False undoes it.")),),
        preview=Preview.NEVER,
        who=player_too,
        about=sights.NAME,
    ),
    "check-out": Action(
        "Undo check-in",
        partial(entries.check_in, present=False),
        preview=Preview.NEVER,
        who=player_too,
        about=sights.NAME,
    ),
    "edit": Action(
        "Edit name, rating or seed",
        entries.edit_entrant,
        (
            inputs.text("name", MAX_NAME_LENGTH, current=True),
            inputs.detail("rating", 0, MAX_RATING, "For seeding by rating.", whole=False),
            inputs.detail("seed", 1, MAX_ENTRANTS, "Seeds go first, unless the draw is random."),
        ),
        offered=lambda entrant: True,
        edits=True,
    ),
    "remove": Action(
        "Remove",
        entries.remove,
        explanation="The entry is struck off, and only a director can enter that account again.",
        offered=lambda entrant: entrant.rank is None,
        who=player_too,
        about=sights.NAME,
    ),
    "withdraw": Action(
        "Withdraw",
        entries.withdraw,
        (reason(lambda entrant: True),),
        "They forfeit a match that they have been called to, and are not paired again. Their results stand.",
        lambda entrant: entrant.status == Status.ACTIVE and entrant.event.is_under_way,
        who=player_too,
    ),
    "admit": Action(
        "Admit",
        entries.admit,
        (reason(),),
        "They play again. In a knockout, walkovers that they gave are voided.",
        lambda entrant: entrant.status != Status.ACTIVE,
        Preview.ALWAYS,
    ),
    "replace": Action(
        "Replace",
        adjudication.replace,
        (
            inputs.only(
                lambda entrant: not entrant.event.is_online,
                inputs.text("name", MAX_NAME_LENGTH, required=False),
            ),
            inputs.text("username", 40, "Account", required=False),
            inputs.only(
                lambda entrant: entrant.event.is_online,
                inputs.choice(
                    "bot", "Or a computer player", lambda entrant: [("", "—"), *levels()], required=False
                ),
            ),
            reason(),
        ),
        "Somebody else takes over this place in the draw, and a match in progress starts again. "
        "Bux and ratings from earlier matches stay with whoever played them.",
        lambda entrant: entrant.event.is_under_way,
        Preview.ALWAYS,
    ),
    "mute": Action(
        "Mute",
        match_rulings.mute,
        (reason(), inputs.api_only(inputs.flag("muted", "False unmutes."))),
        offered=lambda entrant: not entrant.bot and not entrant.muted,
    ),
    "unmute": Action(
        "Unmute",
        partial(match_rulings.mute, muted=False),
        (reason(),),
        offered=lambda entrant: entrant.muted,
    ),
    "disqualify": Action(
        "Disqualify",
        adjudication.disqualify,
        (reason(),),
        "They are not paired again, are placed last, and lose this event's Bux.",
        lambda entrant: entrant.status != Status.DISQUALIFIED,
        Preview.ALWAYS,
    ),
}

CALL_ACTIONS = {"answer": Action("Mark as answered", reports.answer_call, preview=Preview.NEVER)}
