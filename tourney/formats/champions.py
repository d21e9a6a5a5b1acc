"""Who has won a stage."""

from .event_places import overall_places
from .stages import ReconciledStage, ReconciledStages
from .values import Presence


def champions_of(stage: ReconciledStage, stages: ReconciledStages) -> list[int]:
    """Of a stage that has finished. One that is only a way into a later stage has none."""
    if any(later.record.source == stage.record.id and later.record.places for later in stages.values()):
        return []
    able = {p.id for p in stage.record.state.players if p.presence is not Presence.DISQUALIFIED}
    return [entrant for entrant, place in overall_places(stage).items() if place == 1 and entrant in able]
