"""The member list, each member's page, and the ways onto the list."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from barpoint.core.accounts.services import current_user
from barpoint.core.errors import Refusal
from barpoint.core.paging import requested_page

from ...desk.roster import preview_context
from ...events import privacy
from ...events.history import MemberHistory
from ...pages.addresses import qr_code
from ...roster import name_key
from .. import actions, discipline, extensions, identity
from ..access import check_insider, check_staff, is_insider
from ..members import DETAILS
from ..models import Club, Member, Sanction

ROWS_A_PAGE = 50
RECENT = 20


def _staffed(request: HttpRequest, slug: str) -> Club:
    check_staff(club := get_object_or_404(Club, slug=slug), request.user)
    return club


def member_list(request: HttpRequest, slug: str) -> HttpResponse:
    club, words = get_object_or_404(Club, slug=slug), request.GET.get("q", "")[:100]
    check_insider(club, request.user)
    is_staff, known = club.is_run_by(request.user), club.members.unmerged().select_related("user")
    shows_guests = is_staff and "guests" in request.GET
    listed = known.filter(status=Member.Status.GUEST if shows_guests else Member.Status.MEMBER)
    matching = Q(name_key__contains=name_key(words)) | (Q(email__icontains=words) if is_staff else Q())
    page = requested_page(request, listed.filter(matching).order_by("name_key"), ROWS_A_PAGE)
    rankings = extensions.results.rankings(club)
    context = {
        "club": club,
        "q": words,
        "is_staff": is_staff,
        "shows_guests": shows_guests,
        "page": page,
        "rows": [(each, rankings.get(each.pk, extensions.Ranking())) for each in page],
        "applicants": is_staff and known.filter(status=Member.Status.APPLICANT).order_by("pk")[:ROWS_A_PAGE],
    }
    return render(request, "clubs/members.html", context)


@login_required
def roster(request: HttpRequest, slug: str, refusal: str = "") -> HttpResponse:
    club = _staffed(request, slug)
    listed = club.members.current().values_list("name", flat=True)
    context = {
        "club": club,
        "back_url": reverse("clubs:members", args=[slug]),
        "refusal": refusal,
        "read_url": reverse("clubs:roster", args=[slug]),
        "add_url": reverse("clubs:club-action", args=[slug, "roster"]),
        **preview_context(request, listed=listed, details=DETAILS),
    }
    return render(request, "clubs/roster.html", context, status=Refusal.status if refusal else 200)


@login_required
def discipline_history(request: HttpRequest, slug: str) -> HttpResponse:
    club = _staffed(request, slug)
    sanctions = Sanction.objects.filter(member__club=club).select_related("member", "by", "lifted_by")
    page = requested_page(request, sanctions.order_by("-pk"), ROWS_A_PAGE)
    return render(request, "clubs/discipline.html", {"club": club, "page": page})


def member(request: HttpRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(Member.objects.select_related("club", "user", "merged_into"), pk=pk)
    privacy.member_shown(found, request.user)
    is_staff = found.club.is_run_by(request.user)
    history = MemberHistory(found, 1, RECENT)
    page = requested_page(request, history.all_entries, RECENT)
    context: dict[str, Any] = {
        "club": found.club,
        "member": found,
        "is_staff": is_staff,
        "is_insider": is_insider(found.club, request.user),
        "sees_membership": privacy.sees_membership(found, request.user),
        "ranking": extensions.results.rankings(found.club).get(pk, extensions.Ranking()),
        "history": history,
        "page": page,
        "offers": actions.offers(found, request.user, actions.MEMBER_ACTIONS),
    }
    if discipline.may_read_history(found, request.user):
        context["sanctions"] = found.sanctions.select_related("by", "lifted_by").order_by("-pk")[
            : 2 * ROWS_A_PAGE
        ]
        context["in_force"] = discipline.in_force(found)
    if is_staff:
        context["discipline"] = actions.offers(found, request.user, actions.DISCIPLINE)
        context["merged"] = found.merged.exclude(before_merge=None)
        context["qr"] = qr_code(request, found.private_url) if found.can_be_claimed else ""
    return render(request, "clubs/member.html", context)


def claim(request: HttpRequest, key: str) -> HttpResponse:
    found = identity.member_for_link(key)
    if request.method != "POST":
        return render(request, "clubs/claim.html", {"member": found})
    identity.claim(member=found, user=current_user(request))
    messages.success(request, "This history is now your account's.")
    return redirect(found)
