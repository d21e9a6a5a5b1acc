from dataclasses import replace

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.policy import Leaving, NoShow

from ..models import Event
from ..models.pacing import Pacing


class League(Pacing):
    key = "arranged"
    name = _("A league: each pair finds its own time")
    options = frozenset({"days_per_round"})
    calls_matches = is_one_sitting = False
    takes_outside_results = True
    #: A table that closes before its first roll decides nothing: the fixture is open again.
    table_policy = replace(
        Pacing.table_policy,
        leaving=Leaving.FORFEITS_ONCE_BEGUN,
        no_show=NoShow.FORFEITS_ONCE_BEGUN,
        waits_for_start=False,
    )
    why_no_boards = _("A league has no number of boards: each pair finds its own.")
    why_no_table_numbers = _("A league has no table numbers: each pair finds its own place.")
    why_fixed_at_the_start = _("The event has started, so it cannot become a league, or stop being one.")

    def players_page(self, pairing_id: int) -> str:
        return f"{reverse('leagues:fixtures')}#fixture-{pairing_id}"


def is_league(event: Event) -> bool:
    return event.pacing == League.key
