"""The one page behind every action on a club or a member."""

from django.http import HttpResponse
from django.urls import reverse

from ...desk.actions import TakesRosters
from ...events import privacy
from ..actions import club_of
from ..models import Member
from . import members

#: Where these lead once they are done. The rest lead to their subject's page.
AFTERWARDS = {
    "add-member": "clubs:members",
    "admit": "clubs:members",
    "add-staff": "clubs:settings",
    "remove-staff": "clubs:settings",
}


class ClubPage(TakesRosters):
    template_name = "clubs/action.html"

    def roster_page(self, refusal: str = "") -> HttpResponse:
        return members.roster(self.request, club_of(self.attempt.subject).slug, refusal)

    def afterwards(self, returned: object) -> object:
        subject, user, page = self.attempt.subject, self.request.user, AFTERWARDS.get(self.kwargs["key"])
        club = club_of(subject)
        if page and (page != "clubs:settings" or club.is_owned_by(user)):
            return reverse(page, args=[club.slug])
        if isinstance(subject, Member) and isinstance(returned, Member):
            # After a merge it is the other one. Whoever has made themselves anonymous is an outsider.
            return returned if privacy.sees_member(returned, user) else club
        return subject
