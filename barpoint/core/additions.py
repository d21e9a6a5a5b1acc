"""How a higher package adds a panel, a link or a stylesheet to a lower one's page.

The page marks a place, as in `{% additions "club-panels" club %}`, and the higher package registers a
template for it in its `apps.py`. Additions come in the order of `INSTALLED_APPS`.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.template import Context
from django.utils.safestring import SafeString, mark_safe

Variables = dict[str, Any] | None
"""None where there is nothing to show."""

places: defaultdict[str, list[tuple[str, Callable[..., Variables]]]] = defaultdict(list)


def register(place: str, template: str, variables: Callable[..., Variables] = lambda *subjects: {}) -> None:
    """The template sees the page's variables, and those that `variables` makes of what the place names."""
    places[place].append((template, variables))


def render(context: Context, place: str, *subjects: object) -> SafeString:
    assert context.template
    parts = []
    for template, variables in places.get(place, ()):
        if (own := variables(*subjects)) is not None:
            with context.push(own):
                parts.append(context.template.engine.get_template(template).render(context))
    return mark_safe("".join(parts))
