"""Writing a large change in short transactions, so that no table on the site waits long for the lock."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import transaction

from ..models import Event

Item = TypeVar("Item")

#: Sized so that each takes about as long as a few results.
ROWS_A_BATCH = 250
MATCHES_A_BATCH = 50


class Overtaken(Exception):
    """Somebody else has changed the event since it was read, so what was worked out no longer holds."""


class Batches:
    """With `locked`, the caller holds the event's lock, and everything goes into its one transaction."""

    def __init__(self, event: Event, *, locked: bool) -> None:
        self.event, self.locked = event, locked

    @contextmanager
    def one(self) -> Iterator[None]:
        if self.locked:
            yield
            return
        with transaction.atomic():
            version = self.event.version
            if not Event.objects.filter(pk=self.event.pk, version=version).update(version=version + 1):
                raise Overtaken
            self.event.version += 1
            yield

    @staticmethod
    def of(items: Sequence[Item], size: int = ROWS_A_BATCH) -> Iterator[Sequence[Item]]:
        return (items[start : start + size] for start in range(0, len(items), size))
