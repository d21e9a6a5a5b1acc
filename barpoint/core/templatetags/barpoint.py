"""Tags that every template has."""

from datetime import datetime

from django import template
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from .. import live as fragments

register = template.Library()


@register.simple_tag
def live(name: str, key: int = 0, *, fresh: bool = False) -> str:
    """Show a live fragment. `fresh` is for a page that must show its viewer's own last change."""
    html = mark_safe(fragments.rendering(name, key, fresh=fresh))
    return format_html('<div data-live="/ws/live/{}/{}/">{}</div>', name, str(key), html)


@register.simple_tag
def when(moment: datetime, style: str = "datetime") -> str:
    """A moment in the viewer's time zone. `style` is datetime, date, time or countdown."""
    return format_html(
        '<time datetime="{}" data-style="{}">{}</time>',
        moment.isoformat(timespec="seconds"),
        style,
        f"{moment:%Y-%m-%d %H:%M} UTC",
    )
