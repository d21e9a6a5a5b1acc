"""The places that go on to a later stage, in words."""

from django.utils.translation import gettext, gettext_lazy

from ..formats.qualifying import parse_places

PLACES_HELP = gettext_lazy(
    "4 means the top four, 5-8 fifth to eighth, and 4-4 fourth place alone. In groups, it is of each group."
)


def who_goes_on(places: str, *, source: str, groups: int) -> str:
    first, last = parse_places(places)
    if last == 1:
        whole = gettext("For the winner of %(source)s.")
        grouped = gettext("For the winner of each group in %(source)s.")
    elif first == 1:
        whole = gettext("For the top %(last)d of %(source)s.")
        grouped = gettext("For the top %(last)d of each group in %(source)s.")
    elif first == last:
        whole = gettext("For place %(last)d of %(source)s alone.")
        grouped = gettext("For place %(last)d alone, of each group in %(source)s.")
    else:
        whole = gettext("For places %(first)d to %(last)d of %(source)s.")
        grouped = gettext("For places %(first)d to %(last)d of each group in %(source)s.")
    return (grouped if groups > 1 else whole) % {"first": first, "last": last, "source": source}
