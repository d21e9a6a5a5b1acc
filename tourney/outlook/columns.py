"""What the outlook adds to an event's standings."""

from ..models import Event
from ..pages.standings import Column
from .display import LONG_SHOT, Shown, percent


def chances(event: Event) -> Column | None:
    outlook = Shown.on_live_page(event)
    values = {entrant: percent(chance) for entrant, chance in outlook.chances.items()}
    values |= dict.fromkeys(outlook.long_shots, LONG_SHOT)
    tags = {
        entrant: "Qualified" if proved.qualified else "Cannot qualify"
        for entrant, proved in outlook.proved.items()
    }
    notes = ["Chance is of winning the event, going by ratings and scores."] * bool(values)
    if values and outlook.forecast and outlook.has_fewer_trials:
        notes.append(f"It is rough: so large an event leaves time for only {outlook.forecast.trials} trials.")
    if tags:
        notes.append("Who has qualified, or cannot, is proved for as long as nobody enters or leaves.")
    return Column("Chance", values, " ".join(notes), tags) if values or tags else None
