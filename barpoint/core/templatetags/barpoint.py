"""Tags that every template has."""

from datetime import datetime

from django import template
from django.urls import reverse
from django.utils.html import format_html

from .. import additions
from ..configuration.current import current_site

register = template.Library()
register.simple_tag(additions.render, takes_context=True, name="additions")

PAGES_THAT_LOG_IN = ("login", "signup", "password_reset", "password_reset_confirm")


@register.simple_tag
def site_name() -> str:
    return current_site().name


@register.simple_tag(takes_context=True)
def url_and_back(context: template.RequestContext, name: str) -> str:
    """The address of Log in or Sign up, which then returns here. site.js adds the `#fragment`."""
    request = context.request
    if request.resolver_match and request.resolver_match.url_name in PAGES_THAT_LOG_IN:
        back = request.GET.get("next")
    else:
        # The answer to a form may have no address to come back to.
        back = request.get_full_path() if request.method == "GET" and request.resolver_match else None
    return reverse(name, query={"next": back} if back else None)


@register.simple_tag
def when(moment: datetime, style: str = "datetime") -> str:
    """A moment in the viewer's time zone.

    `style` is datetime, weekday, date, time, soon, until or countdown.
    """
    return format_html(
        '<time datetime="{}" data-style="{}">{}</time>',
        moment.isoformat(timespec="seconds"),
        style,
        f"{moment:%Y-%m-%d %H:%M} UTC",
    )
