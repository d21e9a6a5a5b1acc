"""What a merge, or making somebody anonymous, would do. Each refuses what the change itself would."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from barpoint.core.effects import Effects
from barpoint.core.models import User

from ..models import Event
from . import anonymity, identity, members
from .models import Member


def of_merge(*, member: Member, by: User, into: int) -> Effects:
    with transaction.atomic():
        gone, (kept,) = members.locked(member), members.with_ids(member.club, [into])
        identity.check_may_merge(gone, kept)
    events, account = identity.events_of(gone).count(), gone.user or kept.user
    told = {"gone": gone.name, "kept": kept.name, "events": events, "account": account}
    sentences = [
        _("%(gone)s leaves the list, and %(kept)s stays."),
        ngettext("%(events)d event moves to %(kept)s.", "%(events)d events move to %(kept)s.", events),
    ]
    if account:
        sentences.append(_("Both histories belong to the account %(account)s."))
    return Effects(member, [sentence % told for sentence in sentences])


def of_anonymising(*, member: Member, by: User) -> Effects:
    with transaction.atomic():
        label = anonymity.anonymise(member=member, by=by).name
        transaction.set_rollback(True)
    events = identity.events_of(member)
    played = events.exclude(started_at=None).count()
    told = {"name": member.name, "label": label, "events": played, "account": member.user}
    sentences = [_("%(name)s becomes %(label)s, and leaves the member list.")]
    if played:
        sentences.append(
            ngettext(
                "Their results in %(events)d event stay, under that label.",
                "Their results in %(events)d events stay, under that label.",
                played,
            )
        )
    if member.user:
        sentences.append(_("The tie to the account %(account)s is cut."))
    struck_off = [
        _("They are struck off %(event)s.") % {"event": event}
        for event in events.filter(status=Event.Status.REGISTERING)
    ]
    return Effects(member, [*(sentence % told for sentence in sentences), *struck_off])
