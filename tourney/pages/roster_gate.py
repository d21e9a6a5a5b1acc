"""Whether a posted list of people needs a preview."""

from django.http import HttpRequest

from ..roster import is_plain_list


def must_be_read_first(request: HttpRequest) -> bool:
    """Anything but a plain list of names is shown as it was read, before anybody is added."""
    is_plain = not request.FILES and (
        not (names := request.POST.get("names", "")).strip() or is_plain_list(names)
    )
    return not is_plain and "previewed" not in request.POST
