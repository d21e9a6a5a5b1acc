"""The policy that an event hands to `games` with each of its matches."""

from dataclasses import replace

from games.policy import Desertion, Leaving, NoShow, Policy

EVENT_POLICY = Policy(
    leaving=Leaving.ALWAYS_FORFEITS,  # A pairing needs a result, even before its first roll.
    desertion=Desertion.PAUSES,  # The director decides.
    no_show=NoShow.LOSES,
    excused_while_playing=True,
    waits_for_start=True,
    listed=False,
    casual=False,
)
#: A table that closes before its first roll decides nothing: the fixture is open again.
LEAGUE_POLICY = replace(
    EVENT_POLICY,
    leaving=Leaving.FORFEITS_ONCE_BEGUN,
    no_show=NoShow.FORFEITS_ONCE_BEGUN,
    waits_for_start=False,
)
