from django import template
from django.urls import ResolverMatch

from ..manual.pages import address_of
from ..manual.sections import SECTIONS

register = template.Library()


@register.filter
def manual_section(match: ResolverMatch | None) -> str:
    """The address of the section that explains this page, if one does."""
    return address_of(SECTIONS[match.view_name]) if match and match.view_name in SECTIONS else ""
