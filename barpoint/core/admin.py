from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest

from .accounts.services import current_user, password_reset_path
from .models import User
from .submissions.changes import ChangesForm
from .usernames import username_key

admin.site.site_header = admin.site.site_title = "Barpoint admin"
admin.site.unregister(Group)


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """Rows change through services, which keep the rules and the logs. An admin's actions call those."""

    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class UserForm(ChangesForm, forms.ModelForm[User]):
    pass


@admin.register(User)
class UserAdmin(admin.ModelAdmin[User]):
    """Accounts are suspended, never deleted: matches and ledgers refer to them."""

    form = UserForm
    list_display = ["username", "is_approved_director", "is_active", "is_superuser", "date_joined"]
    list_filter = ["is_approved_director", "is_active", "is_superuser"]
    search_fields = ["username", "email"]
    fields = ["username", "email", "is_approved_director", "is_active", "is_superuser", "last_login"]
    readonly_fields = ["username", "last_login"]
    actions = ["approve", "suspend", "reinstate", "make_reset_link"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[User], search_term: str
    ) -> tuple[QuerySet[User], bool]:
        found, may_repeat = super().get_search_results(request, queryset, search_term)
        return found | queryset.filter(username_key__contains=username_key(search_term)), may_repeat

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: User, form: UserForm, change: bool) -> None:
        changed = list(form.changes())
        obj.is_staff = obj.is_superuser
        obj.save(update_fields=changed + ["is_staff"] * ("is_superuser" in changed))

    @admin.action(description="Approve as directors (their events pay Bux and are rated)")
    def approve(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self.message_user(request, f"Approved: {users.update(is_approved_director=True)}.")

    @admin.action(description="Suspend")
    def suspend(self, request: HttpRequest, users: QuerySet[User]) -> None:
        others = users.exclude(pk=current_user(request).pk)
        self.message_user(request, f"Suspended: {others.update(is_active=False)}.")

    @admin.action(description="Lift suspension")
    def reinstate(self, request: HttpRequest, users: QuerySet[User]) -> None:
        self.message_user(request, f"Active again: {users.update(is_active=True)}.")

    @admin.action(description="Make a password reset link")
    def make_reset_link(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            link = request.build_absolute_uri(password_reset_path(user))
            self.message_user(request, f"For {user.username}, good once and for three days: {link}")
