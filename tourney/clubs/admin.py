from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from barpoint.core.accounts.services import current_user
from barpoint.core.admin import ReadOnlyAdmin

from .models import Club
from .services import set_standing


@admin.register(Club)
class ClubAdmin(ReadOnlyAdmin):
    list_display = ["name", "slug", "approved", "is_home", "created_at"]
    list_filter = ["approved"]
    search_fields = ["name", "slug"]
    actions = ["approve", "withdraw_approval"]

    @admin.action(description="Approve (their events pay Bux and are rated)")
    def approve(self, request: HttpRequest, clubs: QuerySet[Club]) -> None:
        self._set_approved(request, clubs, approved=True)

    @admin.action(description="Withdraw approval")
    def withdraw_approval(self, request: HttpRequest, clubs: QuerySet[Club]) -> None:
        self._set_approved(request, clubs, approved=False)

    def _set_approved(self, request: HttpRequest, clubs: QuerySet[Club], *, approved: bool) -> None:
        for club in clubs:
            set_standing(club=club, by=current_user(request), approved=approved)
        self.message_user(request, f"Changed: {len(clubs)}.")
