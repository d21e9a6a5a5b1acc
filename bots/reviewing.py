"""Reviews as background work: asking for one, running it, and reading how far it has got.

A review is several tasks: Hard's quick pass, then Expert's check, a few decisions at a time. After each it
goes to the back of the queue, so that nobody waits for a first result behind the whole of another's check.
"""

import time
from typing import Any

from django.db import transaction

from barpoint.core.errors import Conflict
from barpoint.core.limits import Rate
from barpoint.core.models import Queue, User
from barpoint.core.timekeeping import now
from barpoint.runtime.deadlines import LEASE, schedule
from games import codec
from games.models import Match
from games.services.records import log_of

from .grades import graded
from .models import Review
from .review import check_review, quick_review
from .thinking import REVIEWS

NEW_REVIEWS = Rate("new reviews", 30, 600)
REPORT_SECONDS = 0.5
CHECKS_PER_TASK = 10


def _current(match: Match) -> Review | None:
    if not match.is_finished:
        raise Conflict("A match can be reviewed only once it is over.")
    return Review.objects.filter(match=match, match_version=match.version).first()


def request_review(*, match: Match, user: User) -> None:
    """Begin a review, or Expert's check of one that was stored without it."""
    current = _current(match)
    if current and not current.lacks_check:
        return
    NEW_REVIEWS.spend(user.pk)
    with transaction.atomic():
        reviews = Review.objects.select_for_update()
        review, created = reviews.get_or_create(match=match, match_version=match.version)
        if created or review.lacks_check:
            _go_on(review, quick_result=review.result)


def _go_on(review: Review, quick_result: Any) -> None:
    if review.quick_result is None:
        review.progress = 0
    review.quick_result, review.result = quick_result, None
    review.version += 1
    schedule(review, now(), queue=Queue.REVIEWS)
    review.save()


def report(match: Match) -> dict[str, Any]:
    review = _current(match)
    if review is None:
        return {"status": "none", "progress": 0, "result": None, "quick_result": None}
    return {
        "status": "running" if review.result is None else "done",
        "progress": review.progress,
        "result": review.result and graded(review.result),
        "quick_result": review.quick_result and graded(review.quick_result),
    }


def run_review(review_id: int, version: int) -> None:
    # Moving the version on is the claim: a second copy of this task finds nothing to do.
    unclaimed = Review.objects.filter(pk=review_id, version=version, due_at__isnull=False)
    if not unclaimed.update(version=version + 1, leased_until=now() + LEASE):
        return
    mine = Review.objects.filter(pk=review_id, version=version + 1)
    review = Review.objects.select_related("match").get(pk=review_id)
    reported_at = time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at > REPORT_SECONDS:
            reported_at = time.monotonic()
            mine.update(progress=max(review.progress, done / total), leased_until=now() + LEASE)

    entries = (entry for entry in log_of(review.match) if entry.number <= review.match_version)
    log = codec.actions_in_force(entries)
    history = review.match.rules, [codec.engine_action(entry) for entry in log]
    if review.quick_result is None:
        found = REVIEWS.run(quick_review, *history, progress=progress)
    else:
        found = REVIEWS.run(check_review, *history, review.quick_result, CHECKS_PER_TASK, progress=progress)
    decisions = [{**decision, "number": log[decision["index"]].number} for decision in found["decisions"]]
    _store(review, {**found, "decisions": decisions})


@transaction.atomic
def _store(begun: Review, found: dict[str, Any]) -> None:
    """Whichever copy of a task finishes first counts, even one whose lease ran out on a busy machine."""
    review = Review.objects.select_for_update().filter(pk=begun.pk, due_at__isnull=False).first()
    if review is None or review.quick_result != begun.quick_result:
        return
    if found["checked"] or found["unavailable"]:
        review.result, review.quick_result, review.progress = found, None, 1
        schedule(review, None)
        review.save()
    else:
        _go_on(review, quick_result=found)
