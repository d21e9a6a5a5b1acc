"""`{% live %}`, which every template has."""

from urllib.parse import urlencode

from django import template
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from .live import rendering

register = template.Library()


@register.simple_tag
def live(name: str, key: int = 0, *, fresh: bool = False, secret: str = "") -> str:
    """Show a live fragment. `fresh` is for a page that must show its viewer's own last change."""
    html = mark_safe(rendering(name, key, fresh=fresh))
    query = f"?{urlencode({'secret': secret})}" if secret else ""
    return format_html('<div data-live="/ws/live/{}/{}/{}">{}</div>', name, str(key), query, html)
