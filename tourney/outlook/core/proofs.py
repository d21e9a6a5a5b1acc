"""Who has certainly qualified, and who cannot. Trials play no part in it."""

from ...formats.stages import Progress
from .trial import Rehearsal
from .values import Verdict


def verdicts(rehearsal: Rehearsal) -> dict[int, Verdict]:
    """For the players of stages that are running, and send some of them on by their place."""
    found: dict[int, Verdict] = {}
    for record in rehearsal.records:
        onward = [
            (other.id, other.places)
            for other in rehearsal.onward(record)
            if other.places and not other.closed
        ]
        if not onward or record.progress is not Progress.RUNNING:
            continue
        for entrant, (best, worst) in record.format.place_ranges(
            record.state, rehearsal.reconciled[record.id].plan
        ).items():
            sure_of = [stage for stage, places in onward if places.first <= best and worst <= places.last]
            if sure_of:
                found[entrant] = Verdict(sure_of[0], qualified=True)
            elif missed := [stage for stage, places in onward if best > places.last]:
                found[entrant] = Verdict(missed[-1], qualified=False)
    return found
