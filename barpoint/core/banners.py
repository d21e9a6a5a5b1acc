"""The banners above every page of an account: one live fragment, to which each app adds its own.

A banner is a `.call` element with an id. With `data-about` it is hidden on the page of that path. With
`data-alert` it rings once and leads the tab's title, and with the class `waiting` it stays in view.
"""

from collections.abc import Callable

from barpoint.runtime import live

from .models import User

FRAGMENT = "calls"

_sources: list[Callable[[int], str]] = []


def register(render: Callable[[int], str]) -> None:
    """`render` takes an account's id, and returns the HTML of any number of banners."""
    _sources.append(render)


def changed(user_id: int) -> None:
    live.changed(FRAGMENT, user_id)


def _render(user_id: int) -> str:
    return "\n".join(render(user_id) for render in _sources)


def _is_own(user: User | None, user_id: int) -> bool:
    return user is not None and user.pk == user_id


live.register(FRAGMENT, _render, may_see=_is_own)
