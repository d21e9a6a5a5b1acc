from typing import Any, NoReturn, Self, TypeVar

from django.db import models

from barpoint.core.timekeeping import now

Row = TypeVar("Row", bound=models.Model)


class Immutable(Exception):
    """A bug: something tried to rewrite history."""


class AppendOnlyQuerySet(models.QuerySet[Row]):
    def update(self, **changes: Any) -> NoReturn:
        raise Immutable

    def delete(self) -> NoReturn:
        raise Immutable


class AppendOnly(models.Model):
    created_at = models.DateTimeField(default=now)

    objects: "models.Manager[Self]" = AppendOnlyQuerySet.as_manager()

    class Meta:
        abstract = True

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise Immutable
        super().save(**options)

    def delete(self, *args: Any, **options: Any) -> NoReturn:
        raise Immutable
