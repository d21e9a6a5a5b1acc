"""What a director can do about who enters: ticking a club's members, and inviting people."""

from collections.abc import Callable
from typing import Any

from django import forms
from rest_framework import serializers

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Preview

from ...clubs import extensions
from ...models import Event
from . import invitations
from . import services as entries
from .regulars import to_tick
from .roster_input import Roster


class TickList(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        """The list may have changed since it was shown, so the service judges each id."""
        return value.isascii() and value.isdecimal() and len(value) < 19


def _ticks(label: str, choices: Callable[[Event], inputs.Choices]) -> inputs.Single:
    def on_page(event: Event) -> forms.Field | None:
        if event.club is None:
            return None
        widget = forms.CheckboxSelectMultiple
        return TickList(
            label=label, choices=lambda: choices(event), coerce=int, required=False, widget=widget
        )

    return inputs.Single("members", inputs.some_of("members", "Members' ids.", choices).in_api, on_page)


def _uninvited(event: Event) -> inputs.Choices:
    invited = set(event.invitations.values_list("member", flat=True))
    return [row for row in to_tick(event) if row[0] not in invited]


def _date(name: str, label: str) -> inputs.Single:
    return inputs.Single(
        name,
        lambda: serializers.DateField(required=False, help_text="In the club's time zone."),
        lambda event: forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"})),
    )


def _seasons(event: Event) -> list[Any]:
    return list(extensions.results.seasons(event.club)) if event.club else []


MEMBER = inputs.api_only(inputs.one_of("member", "A member's id.", lambda event: (), unless=""))
WHO_CAME = _ticks("Members, regulars first", to_tick)

ACTIONS = {
    "add-members": Action(
        "Add members",
        entries.add_members,
        (WHO_CAME, Roster(required=False)),
        "Tick whoever plays.",
        preview=Preview.NEVER,
    ),
    "invite": Action(
        "Invite",
        invitations.invite,
        (
            inputs.text("username", 40, "An account's username", required=False),
            MEMBER,
            _ticks("Members", _uninvited),
        ),
        preview=Preview.NEVER,
    ),
    "invite-winners": Action(
        "Invite the winners",
        invitations.invite_winners,
        (
            inputs.only(_seasons, inputs.one_of("season", "Season", _seasons, unless="The dates below")),
            _date("starts_on", "First date"),
            _date("ends_on", "Last date"),
        ),
        "Everybody who won one of the club's events in that time is invited.",
        preview=Preview.NEVER,
    ),
    "uninvite": Action(
        "Take back an invitation",
        invitations.uninvite,
        (
            inputs.one_of(
                "invitation",
                "Invitation",
                lambda event: [(i.pk, str(i)) for i in event.invitations.select_related("member", "user")],
            ),
        ),
        preview=Preview.NEVER,
    ),
}
