"""A deadline that raises is tried less and less often, and the site admin is told."""

import traceback
from datetime import timedelta

from django.apps import apps
from django.db import transaction
from django.db.models import QuerySet

from barpoint.core.models import Scheduled
from barpoint.core.timekeeping import now
from barpoint.runtime.deadlines import LEASE

from .models import FailingDeadline

LONGEST_WAIT = timedelta(minutes=10)


@transaction.atomic
def back_off(sender: type[Scheduled], pk: int, error: Exception, **signal: object) -> None:
    overdue = sender._default_manager.filter(pk=pk, due_at__lte=now())
    due_at = overdue.select_for_update().values_list("due_at", flat=True).first()
    if due_at is None:
        return
    kind = sender._meta.label_lower
    earlier = FailingDeadline.objects.filter(kind=kind, row=pk, due_at=due_at).first()
    attempts = earlier.attempts + 1 if earlier else 1
    next_attempt_at = now() + min(LEASE * 2 ** min(attempts - 1, 20), LONGEST_WAIT)
    overdue.update(leased_until=next_attempt_at)
    # The message may quote anything, and PostgreSQL stores neither a NUL nor half a surrogate pair.
    text = "".join(traceback.format_exception(error)).encode(errors="replace").decode().replace("\0", "?")
    FailingDeadline.objects.update_or_create(
        kind=kind,
        row=pk,
        defaults={"due_at": due_at, "attempts": attempts, "error": text, "next_attempt_at": next_attempt_at},
    )


def _row_of(failure: FailingDeadline) -> QuerySet[Scheduled]:
    model: type[Scheduled] = apps.get_model(failure.kind)
    return model._default_manager.filter(pk=failure.row, due_at=failure.due_at)


def forget_resolved() -> None:
    for failure in FailingDeadline.objects.defer("error"):
        if not _row_of(failure).exists():
            failure.delete()


def try_again(failures: QuerySet[FailingDeadline]) -> None:
    for failure in failures:
        _row_of(failure).update(leased_until=None)
    failures.update(next_attempt_at=now())
