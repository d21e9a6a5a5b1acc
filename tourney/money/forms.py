"""The entry fee and the side pools, of an event or of a series."""

from collections.abc import Callable, Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, QueryDict

from barpoint.core.errors import Refusal
from barpoint.core.submissions.changes import ChangesForm

from .terms import MAX_POTS, Terms

USUAL_SPLIT = "70/30"


class PotForm(ChangesForm):
    id = forms.IntegerField(required=False, widget=forms.HiddenInput)
    name = forms.CharField(max_length=60, required=False)
    fee = forms.DecimalField(min_value=0, max_digits=12, decimal_places=3, required=False)
    club_share = forms.IntegerField(
        label="The club's share, in percent", min_value=0, max_value=100, required=False
    )

    def __init__(
        self, data: QueryDict | None, number: int, terms: Terms, stages: Sequence[str], currency: str
    ) -> None:
        prefix = f"pot{number}"
        if data and self.shown_in(data, "pot0") and not self.shown_in(data, prefix):
            data = data.copy()  # It was added after the page was opened, so none of it was changed there.
            data[self._shown_name(prefix)] = "{}"
        super().__init__(data, initial=terms, prefix=prefix)
        self.side, self.stages, self.is_new = number > 0, stages, not terms
        self.fields["fee"].label, self.fields["fee"].help_text = (
            f"Fee, in {currency}",
            "Leave empty for none.",
        )
        self.fields["fee"].widget.attrs["step"] = "any"
        if not self.side:
            self.fields["name"].widget = forms.HiddenInput()
        split = terms.get("split", {stages[0]: USUAL_SPLIT})
        for position, stage in enumerate(stages):
            label = f"Split for {stage}" if len(stages) > 1 else "Split"
            field = forms.CharField(label=label, max_length=100, required=False, initial=split.get(stage))
            self.fields[f"split{position}"] = field
        field.help_text = (
            "Percentages of what the club does not keep, from first place down. Together they make 100."
        )

    @property
    def terms(self) -> Terms:
        entered = dict(self.cleaned_data)
        split = {stage: entered.pop(f"split{position}") for position, stage in enumerate(self.stages)}
        return entered | {"side": self.side, "split": split}


def _side_pools(posted: QueryDict, pools: list[Terms]) -> list[Terms]:
    """Each in the place that it had on the posted page, though others may have come or gone since."""
    places = [shown for number in range(1, MAX_POTS) if (shown := PotForm.shown_in(posted, f"pot{number}"))]
    if not places:
        return [*pools, {}][: MAX_POTS - 1]

    def is_meant(pool: Terms, shown: dict[str, list[str]]) -> bool:
        key = "id" if pool.get("id") else "name"  # A series' pots have no ids.
        return shown.get(key) == [str(pool[key])]

    placed = [next((pool for pool in pools if is_meant(pool, shown)), {}) for shown in places]
    return placed + [pool for pool in pools if pool not in placed]


class PotsForm:
    """The entry fee, each side pool, and room for one more."""

    def __init__(
        self, request: HttpRequest, pots: Sequence[Terms], stages: Sequence[str], currency: str
    ) -> None:
        entry: Terms = next((pot for pot in pots if not pot["side"]), {})
        shown = [entry, *_side_pools(request.POST, [pot for pot in pots if pot["side"]])]
        self.forms = [PotForm(request.POST or None, *each, stages, currency) for each in enumerate(shown)]
        self.error = ""

    def save(self, service: Callable[..., Any]) -> bool:
        """Hand what was posted to the service as `pots`, and say whether it took them."""
        if not all(form.is_valid() for form in self.forms):
            return False
        if not any(form.changes() for form in self.forms):
            return True
        try:
            service(pots=[form.terms for form in self.forms if form.cleaned_data["fee"]])
        except Refusal as refusal:
            self.error = refusal.message
        return not self.error
