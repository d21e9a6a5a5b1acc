"""The list of clubs, and each club's own page."""

from django.db.models import Prefetch, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from barpoint.core.configuration.current import current_site
from barpoint.core.models import User
from barpoint.core.paging import requested_page

from ...events import agenda
from ...models import Entrant, Event
from ..access import is_insider
from ..models import Club, Member

CLUBS_A_PAGE = 30
LISTED = 6


def clubs(request: HttpRequest) -> HttpResponse:
    words = request.GET.get("q", "")[:100]
    found = Club.objects.filter(name__icontains=words).order_by("-approved", "name", "pk")
    context: dict[str, object] = {
        "page": requested_page(request, found, CLUBS_A_PAGE),
        "q": words,
        "may_found": True,
    }
    if isinstance(user := request.user, User):
        is_own = Q(pk__in=user.club_roles.values("club")) | Q(
            pk__in=user.memberships.current().values("club")
        )
        context["may_found"] = current_site().may_found_clubs(user)
        context["own"] = Club.objects.filter(is_own).order_by("name")[:CLUBS_A_PAGE]
    return render(request, "clubs/clubs.html", context)


def club(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, get_object_or_404(Club, slug=slug))


def site_home(request: HttpRequest) -> HttpResponse | None:
    """On a site that is one club."""
    found = Club.objects.filter(is_home=True).first()
    return _page(request, found) if found else None


def _page(request: HttpRequest, club: Club) -> HttpResponse:
    user, is_staff = request.user, club.is_run_by(request.user)
    events = club.events.prefetch_related("stages")
    champions = Entrant.objects.filter(final_place=1).exclude(status=Entrant.Status.DISQUALIFIED)
    winners = Prefetch("entrants", champions.order_by("pk"), to_attr="winners")
    finished = club.events.filter(status=Event.Status.FINISHED).prefetch_related(winners)
    context = {
        "club": club,
        "is_staff": is_staff,
        "is_insider": is_staff or is_insider(club, user),
        "is_owner": is_staff and club.is_owned_by(user),
        "own": club.members.filter(user=user).first() if isinstance(user, User) else None,
        "size": club.members.current().count(),
        "applicants": is_staff and club.members.unmerged().filter(status=Member.Status.APPLICANT).count(),
        "staff": club.staff.select_related("user").order_by("pk"),
        "running": agenda.in_play(events)[: 2 * LISTED],
        "coming": agenda.next_up(events, LISTED),
        "finished": finished.order_by("-finished_at")[:LISTED],
    }
    return render(request, "clubs/club.html", context)
