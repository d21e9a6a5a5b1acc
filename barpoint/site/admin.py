from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from barpoint.core.admin import ReadOnlyAdmin

from . import failing_deadlines
from .models import FailingDeadline


@admin.register(FailingDeadline)
class FailingDeadlineAdmin(ReadOnlyAdmin):
    list_display = ["kind", "row", "due_at", "attempts", "next_attempt_at", "cause"]
    actions = ["try_again"]

    def cause(self, failure: FailingDeadline) -> str:
        return failure.error.strip().splitlines()[-1]

    @admin.action(description="Try again now")
    def try_again(self, request: HttpRequest, failures: QuerySet[FailingDeadline]) -> None:
        failing_deadlines.try_again(failures)
        self.message_user(
            request, "They are being tried again. Any that succeed leave this list within a minute."
        )
