"""The banners above every page of an account: one live fragment, to which each app adds its own.

A banner is a `.call` element with an id. With `data-about` it is hidden on the page of that path. With
`data-alert` it rings once and leads the tab's title, and with the class `waiting` it stays in view.
"""

from collections.abc import Callable

from django.dispatch import Signal

FRAGMENT = "calls"

outdated = Signal()
"""Sent with `user_id`."""

_sources: list[Callable[[int], str]] = []


def register(render: Callable[[int], str]) -> None:
    """`render` takes an account's id, and returns the HTML of any number of banners."""
    _sources.append(render)


def changed(user_id: int) -> None:
    outdated.send(None, user_id=user_id)


def of_account(user_id: int) -> str:
    return "\n".join(render(user_id) for render in _sources)
