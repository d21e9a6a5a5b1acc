"""What can be done to a club or a member, each declared once. Pages and the API are derived from it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from barpoint.core.actions import inputs
from barpoint.core.actions.action import Action, Actions, only_if

from ..events.entries.roster_input import Roster
from ..roster import MAX_NAME_LENGTH
from . import anonymity, discipline, foresight, identity, members, services
from .models import MAX_REASON_LENGTH, Club, Member, Staff

Subject = Club | Member


def club_of(subject: Subject) -> Club:
    return subject if isinstance(subject, Club) else subject.club


ANYBODY = only_if(lambda subject, user: True, "")
STAFF = only_if(lambda subject, user: club_of(subject).is_run_by(user), "Only this club's staff can do that.")
OWNERS = only_if(lambda club, user: club.is_owned_by(user), "Only this club's owners can do that.")
SITE_ADMINS = only_if(lambda club, user: user.is_site_admin, "Only a site admin can do that.")
STAFF_OR_SELF = only_if(discipline.may_read_history, "Only that member and the club's staff can do that.")


def _optional(name: str, limit: int, label: str, *, current: bool = False) -> inputs.Single:
    return inputs.text(name, limit, label, required=False, current=current)


def _choice(name: str, label: str, choices: Callable[[Any], inputs.Choices]) -> inputs.Single:
    """As `one_of`, for a list that may be long."""
    return replace(
        inputs.one_of(name, label, choices),
        on_page=lambda subject: forms.TypedChoiceField(
            label=label, choices=[("", "Choose…"), *choices(subject)], coerce=int
        ),
    )


def _others(member: Member) -> inputs.Choices:
    others = member.club.members.unmerged().filter(anonymous=False).exclude(pk=member.pk)
    return others.order_by("name_key").values_list("pk", "name")


def _is_live(member: Member) -> bool:
    return member.merged_into_id is None and not member.anonymous


def _has_bux(member: Member) -> bool:
    return member.user_id is not None and member.club.approved


USERNAME = inputs.text("username", 40)
REASON = inputs.text("reason", MAX_REASON_LENGTH, "Reason, which only they and the staff see")
BUX = inputs.number("amount", 1, discipline.MAX_BUX, "Bux")
DAYS = inputs.Single(
    "days",
    lambda: serializers.IntegerField(
        min_value=1,
        max_value=discipline.MAX_DAYS,
        required=False,
        allow_null=True,
        help_text="Null is for good.",
    ),
    lambda subject: forms.IntegerField(
        min_value=1,
        max_value=discipline.MAX_DAYS,
        required=False,
        help_text="Leave it empty to ban for good.",
    ),
)
BAN_EXPLANATION = (
    "They cannot enter the club's events or chat there, and are struck off those not yet started."
)

CLUB_ACTIONS = {
    "join": Action(
        "Ask to join",
        members.ask_to_join,
        (_optional("name", MAX_NAME_LENGTH, "The name that the club knows you by, if not your username"),),
        done="The club has your name: {0}.",
        who=ANYBODY,
    ),
    "add-member": Action(
        "Add a member",
        members.add_member,
        (
            _optional("name", MAX_NAME_LENGTH, "Name"),
            _optional("email", 254, "E-mail address (optional)"),
            _optional("federation_number", 30, "Federation number (optional)"),
            _optional("username", 40, "Account (optional)"),
        ),
        done="{0} is a member.",
    ),
    "roster": Action(
        "Add members",
        members.import_members,
        (Roster(),),
        done="They are on the list.",
    ),
    "news": Action(
        "Pin news",
        services.change_club,
        (
            replace(
                _optional("news", 2000, "News"),
                on_page=lambda club: forms.CharField(
                    max_length=2000, required=False, initial=club.news, widget=forms.Textarea({"rows": 5})
                ),
            ),
        ),
        "It stays at the top of the club's page until it is changed or cleared.",
        edits=True,
    ),
    "ban": Action(
        "Ban an account",
        discipline.ban_in_club,
        (
            inputs.Single("username", _optional("username", 40, "").in_api, USERNAME.on_page),
            inputs.api_only(inputs.one_of("member", "A member's id.", lambda club: (), unless="")),
            DAYS,
            REASON,
        ),
        BAN_EXPLANATION,
        done="{0.member} is banned.",
    ),
    "add-staff": Action(
        "Add to the staff",
        services.set_staff,
        (USERNAME, inputs.choice("role", "Role", lambda club: Staff.Role.choices[::-1])),
        done="{0.user} is on the staff.",
        who=OWNERS,
    ),
    "remove-staff": Action("Take off the staff", services.remove_staff, (USERNAME,), who=OWNERS),
    "standing": Action(
        "Approval and home page",
        services.set_standing,
        (
            inputs.flag("approved", "Approved: its events pay Bux and are rated", lambda club: club.approved),
            inputs.flag("is_home", "The site opens on this club", lambda club: club.is_home),
        ),
        who=SITE_ADMINS,
        edits=True,
    ),
}

MEMBER_ACTIONS = {
    "admit": Action(
        "Make a member",
        members.admit,
        done="{0} is a member.",
        offered=lambda member: _is_live(member) and not member.is_current,
    ),
    "edit": Action(
        "Edit",
        members.edit_member,
        (
            inputs.text("name", MAX_NAME_LENGTH, current=True),
            _optional("email", 254, "E-mail address", current=True),
            _optional("federation_number", 30, "Federation number", current=True),
        ),
        offered=_is_live,
        edits=True,
    ),
    "link": Action(
        "Give them their account",
        identity.link_account,
        (USERNAME,),
        "Their entries become that account's, with any Bux and ladder ratings that follow.",
        offered=lambda member: member.can_be_claimed,
    ),
    "new-link": Action(
        "Make a new private link",
        identity.renew_link,
        explanation="The link that they have now stops working.",
        offered=lambda member: member.can_be_claimed,
    ),
    "merge": Action(
        "Merge into another member",
        identity.merge,
        (_choice("into", "The member who stays", _others),),
        "For two names of one person. The member who stays has both histories. It can be undone.",
        done="{0} now has both histories.",
        offered=_is_live,
        effects=foresight.of_merge,
    ),
    "unmerge": Action(
        "Undo the merge",
        identity.undo_merge,
        explanation="They have back what they brought. What has been played since stays where it is.",
        done="{0} has their own history again.",
        offered=lambda member: member.before_merge is not None,
    ),
    "leave": Action(
        "Take off the member list",
        members.take_off_list,
        explanation="Results and history stay.",
        done="{0} is not a member.",
        who=STAFF_OR_SELF,
        offered=lambda member: _is_live(member) and member.status != Member.Status.GUEST,
    ),
    "anonymise": Action(
        "Make anonymous",
        anonymity.anonymise,
        explanation="The name goes from the club's pages, logs and match records, with the e-mail address "
        "and the tie to any account. Results stay. This cannot be undone.",
        done="Their results are now those of {0}.",
        who=STAFF_OR_SELF,
        offered=_is_live,
        effects=foresight.of_anonymising,
        is_final=True,
    ),
}
DISCIPLINE = {
    "warn": Action("Warn", discipline.warn, (REASON,), done="{0.member} is warned.", offered=_is_live),
    "penalise": Action(
        "Give penalty points",
        discipline.penalise,
        (inputs.number("points", 1, discipline.MAX_PENALTY, initial=1), REASON),
        _(
            "Their opponent starts that many points ahead in their next club match, "
            "but must still win a game. A 1-point match does not count."
        ),
        offered=_is_live,
    ),
    "ban": Action(
        "Ban", discipline.ban, (DAYS, REASON), BAN_EXPLANATION, done="{0.member} is banned.", offered=_is_live
    ),
    "fine": Action("Fine", discipline.fine, (BUX, REASON), offered=_has_bux),
    "grant": Action("Grant Bux", discipline.grant, (BUX, REASON), offered=_has_bux),
    "lift": Action(
        "Lift a ban or a penalty",
        discipline.lift,
        (
            inputs.one_of(
                "sanction",
                "Which",
                lambda member: [
                    (s.pk, f"{s.get_kind_display()}: {s.reason}") for s in discipline.in_force(member)
                ],
            ),
            REASON,
        ),
        done="It is lifted.",
        offered=lambda member: _is_live(member) and discipline.in_force(member),
    ),
}

ACTIONS = {
    "club": Actions("club", Club, CLUB_ACTIONS, who=STAFF),
    "member": Actions("member", Member, MEMBER_ACTIONS | DISCIPLINE, who=STAFF, page="clubs:member-action"),
}


def offers(member: Member, user: object, among: dict[str, Action]) -> list[tuple[str, str]]:
    """Labels and addresses of what this user can do to a member, as things stand."""
    return ACTIONS["member"].offers(member, among.keys() & ACTIONS["member"].allowed(member, user))
