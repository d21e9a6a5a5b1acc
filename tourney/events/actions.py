"""What a director can do to a whole event."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Preview
from games.engine import get_variant
from games.extensions import computers

from ..formats.base import MAX_ENTRANTS
from ..models import Entrant, Event
from ..models.log import MAX_MESSAGE_LENGTH
from ..models.stages import MAX_STAGES
from ..roster import MAX_NAME_LENGTH, MAX_RATING
from . import adjudication, reopening, running, setup, sights
from .editing import OPEN
from .entries import member_actions as members
from .entries import services as entries
from .entries.roster_input import Roster
from .inputs import TwoPlayers, reason
from .stages import releases, rounds, stage_setup
from .stages.stage_inputs import StageSettings

USERNAME = inputs.text("username", 40)


def levels(subject: Any = None) -> list[tuple[str, str]]:
    return [(level, level.title()) for level in computers]


def _stage(unless: str) -> inputs.Single:
    choice = inputs.one_of(
        "stage", "Stage", lambda event: [(s.pk, s.name) for s in event.stage_list], unless=unless
    )
    return inputs.only(lambda event: event.has_stages, choice)


def _games(event: Event) -> inputs.Choices:
    return [
        ("", "A game drawn at random"),
        *((key, get_variant(key).name) for key in releases.one_point_variants()),
    ]


def _playing(event: Event) -> inputs.Choices:
    return event.entrants.filter(status=Entrant.Status.ACTIVE).values_list("pk", "name")


HOUSE_RULES = inputs.Single(
    "house_rules",
    lambda: serializers.DictField(child=serializers.CharField(max_length=60), required=False),
    lambda event: None,
)
#: On a page an account is entered by its username alone.
NEWCOMER = (
    inputs.api_only(inputs.text("name", MAX_NAME_LENGTH, current=True)),
    inputs.api_only(inputs.text("bot", 10, current=True)),
    members.MEMBER,
    inputs.Single("username", inputs.text("username", 40, current=True).in_api, USERNAME.on_page),
    inputs.api_only(inputs.detail("rating", 0, MAX_RATING, "For seeding by rating.", whole=False)),
    inputs.api_only(inputs.detail("seed", 1, MAX_ENTRANTS, "Seeds go first, unless the draw is random.")),
)

ACTIONS = {
    "start": Action(
        "Start the event",
        running.start,
        (members.WHO_CAME, Roster(required=False)),
        preview=Preview.NEVER,
    ),
    "release": Action(
        "Release the round",
        rounds.release,
        (
            inputs.only(
                lambda event: any(stage.get_format().changes_variant for stage in event.stage_list),
                inputs.choice("variant", "The round's game, in a Twisted Sister", _games, required=False),
            ),
            HOUSE_RULES,
            _stage("The first that has a round ready"),
        ),
        preview=Preview.NEVER,
        about=sights.PROPOSAL,
    ),
    "swap": Action(
        "Swap two players",
        rounds.swap,
        (TwoPlayers(_playing), _stage("The first that has a round ready")),
        about=sights.PROPOSAL,
    ),
    "call-start": Action("START", running.call_start, preview=Preview.NEVER, about=sights.HELD_TABLES),
    "call-stop": Action("STOP", running.call_stop, preview=Preview.NEVER, about=sights.RUNNING_TABLES),
    "roster": Action("Add players", entries.add_roster, (Roster(),), "One name a line."),
    "add-bots": Action(
        "Add computer players",
        entries.add_bots,
        (
            inputs.choice("level", "Level", levels),
            inputs.number("number", 1, entries.MAX_BOTS_PER_ACCOUNT, initial=1),
        ),
    ),
    "add-account": Action("Add a player by account", entries.add_entrant, NEWCOMER),
    **members.ACTIONS,
    "announce": Action(
        "Announce",
        setup.announce,
        (inputs.text("text", MAX_MESSAGE_LENGTH, "Announcement"),),
        preview=Preview.NEVER,
    ),
    "add-director": Action("Add a co-director", setup.add_director, (USERNAME,), preview=Preview.NEVER),
    "remove-director": Action(
        "Remove a co-director", setup.remove_director, (USERNAME,), preview=Preview.NEVER
    ),
    "add-stage": Action(
        "Add a stage",
        stage_setup.add_stage,
        (StageSettings(is_new=True),),
        "A consolation, a last chance or a playoff, which takes its players from an earlier stage.",
    ),
    "pause": Action(
        "Pause the event",
        adjudication.pause_event,
        (reason(),),
        "Every match stops, and no new one is called, until you resume.",
        lambda event: event.status == Event.Status.RUNNING,
    ),
    "resume": Action(
        "Resume the event",
        adjudication.resume_event,
        (reason(),),
        "Matches go on from where they stood, except one that is paused for a reason of its own.",
        lambda event: event.status == Event.Status.PAUSED,
        about=sights.PAUSE,
    ),
    "take-back": Action(
        "Take back a round",
        rounds.take_back_round,
        (_stage("The one that played last"), reason()),
        "The latest round is voided with its Bux and ratings, and is paired again.",
        lambda event: event.first_stage.released_rounds and event.status != Event.Status.CANCELLED,
        Preview.ALWAYS,
        about=sights.ROUNDS,
    ),
    "end": Action(
        "End the event early",
        adjudication.end_event,
        (reason(),),
        "Unfinished matches are voided. Places and the purse follow the standings as they are.",
        lambda event: event.is_under_way,
        Preview.ALWAYS,
    ),
    "cancel": Action(
        "Cancel the event",
        adjudication.cancel_event,
        (reason(),),
        _("There will be no champion and no purse. Results so far stand, and it can be reopened."),
        lambda event: event.status in OPEN,
        Preview.ALWAYS,
    ),
    "reopen": Action(
        _("Reopen the event"),
        reopening.reopen_event,
        (reason(),),
        _("It goes on from where it stood when it was cancelled. Fees in Bux are taken again."),
        lambda event: event.status == Event.Status.CANCELLED,
        Preview.ALWAYS,
    ),
}


def may_add_stage(event: Event) -> bool:
    return event.status in OPEN and len(event.stage_list) < MAX_STAGES
