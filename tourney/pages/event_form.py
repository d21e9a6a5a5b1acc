"""The one form that creates, copies and changes an event."""

from typing import Any

from django import forms
from django.http import QueryDict

from games.engine import all_variants, get_variant

from ..formats import FORMATS
from ..models import Event
from ..services.setup import RUNNING_SETTINGS, SETTINGS
from ..services.swiss_rounds import one_point_variants

HOUSE = "house_"
FORMAT_OPTIONS = sorted({option for kind in FORMATS.values() for option in kind.options})
ONLINE_ONLY = ("timer", "no_show_minutes", "reconnect_seconds", "bye_filler", "cube")
CLOCK_ONLY = ("clock_seconds_per_point", "clock_delay_seconds")
#: Left empty, these go back to their defaults.
DEFAULTED = (
    *("venue", "variant", "seeding", "timer", *CLOCK_ONLY),
    *("no_show_minutes", "reconnect_seconds", "timed_minutes", "bux_per_win", "purse_split"),
)

#: A title and its fields. The first group is always open.
GROUPS = {
    "": ("name", "venue", "format", "variant", HOUSE, "variant_pool", "match_points", "rounds", "starts_at"),
    "Entries and seeding": ("description", "entry_cap", "start_when_full", "check_in_minutes", "seeding"),
    "Rounds and play": (
        *("pacing", "third_place", "tie_breaks", "bye_filler", "cube", "boards", "timer", *CLOCK_ONLY),
        *("timed_minutes", "no_show_minutes", "reconnect_seconds", "round_cap_minutes"),
    ),
    "Bux": ("bux_per_win", "purse", "purse_split"),
}
WORDS = {
    "name": ("Name", ""),
    "venue": ("Where", ""),
    "variant": ("Game", ""),
    "variant_pool": ("Games to draw from", "Leave all unticked for every game."),
    "match_points": ("Match points", " "),
    "starts_at": ("Start time", "Optional. Online, the event then starts by itself."),
    "description": ("Notes for players", ""),
    "entry_cap": ("Most entrants", "Anyone later goes on a waiting list."),
    "start_when_full": ("Start as soon as it is full", ""),
    "check_in_minutes": ("Check-in, in minutes before the start", "Whoever has not checked in is left out."),
    "third_place": ("Play a third-place match", ""),
    "tie_breaks": ("Break ties by opponents' wins, then head-to-head", ""),
    "bye_filler": ("A computer player fills the bye", ""),
    "cube": ("Use the doubling cube", ""),
    "boards": ("Number of boards", "Pairings queue for them. Leave empty if there are enough."),
    "clock_seconds_per_point": ("Reserve, in seconds for each match point", ""),
    "clock_delay_seconds": ("Delay, in seconds a turn", ""),
    "timed_minutes": ("Minutes from START to STOP", "For timed games."),
    "no_show_minutes": ("Minutes to come to the table", ""),
    "reconnect_seconds": ("Seconds to reconnect", ""),
    "round_cap_minutes": ("Time cap, in minutes", "The desk flags any table that takes longer."),
    "bux_per_win": ("Bux for each win", ""),
    "purse": ("Purse", "Left empty, a knockout has 1 for each entrant and a Swiss has none."),
    "purse_split": ("Split, in percent by place", ""),
}


class EventForm(forms.ModelForm[Event]):
    variant = forms.ChoiceField(choices=lambda: [(v.key, v.name) for v in all_variants()], initial="standard")
    variant_pool = forms.MultipleChoiceField(
        choices=lambda: [(key, get_variant(key).name) for key in one_point_variants()],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )

    class Meta:
        model = Event
        fields = [name for name in SETTINGS if name != "house_rules"]
        widgets = {
            "venue": forms.RadioSelect,
            "description": forms.Textarea({"rows": 3}),
            "starts_at": forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        }

    def __init__(self, data: QueryDict | None = None, *, like: Event) -> None:
        """The form starts from `like`, and saves nothing itself: `settings` go to a service."""
        self.like = like
        initial = {name: getattr(like, name) for name in SETTINGS}
        super().__init__(data, initial=initial)
        for name, (label, help_text) in WORDS.items():
            self.fields[name].label, self.fields[name].help_text = label, help_text
        for name in DEFAULTED:
            self.fields[name].required = False
        self.fields["format"] = forms.ChoiceField(choices=[(key, kind.name) for key, kind in FORMATS.items()])
        self.fields["format"].help_text = self.fields["variant"].help_text = " "  # The page fills these in.
        pacings = [("", "The usual for this format and game"), *Event.Pacing.choices]
        self.fields["pacing"] = forms.ChoiceField(choices=pacings, required=False)
        for variant in all_variants():
            for name, rule in variant.house_rules.items():
                self.fields[HOUSE + name] = forms.ChoiceField(
                    label=f"{variant.name}: {rule.label.lower()}",
                    choices=list(rule.choices.items()),
                    initial=like.house_rules.get(name),
                    required=False,
                )
        if like.status != Event.Status.REGISTERING:
            self.fields = {name: field for name, field in self.fields.items() if name in RUNNING_SETTINGS}

    @property
    def groups(self) -> list[tuple[str, list[forms.BoundField]]]:
        def named(wanted: str) -> list[forms.BoundField]:
            return [f for f in self if f.name == wanted or (wanted == HOUSE and f.name.startswith(HOUSE))]

        found = [
            (title, [field for name in names for field in named(name)]) for title, names in GROUPS.items()
        ]
        return [(title, fields) for title, fields in found if fields]

    @property
    def settings(self) -> dict[str, Any]:
        """What was entered, less the fields that the page hides for this format, game and venue."""
        entered = dict(self.cleaned_data)
        house = {
            name.removeprefix(HOUSE): entered.pop(name) for name in self.fields if name.startswith(HOUSE)
        }
        rules = FORMATS[entered.get("format", self.like.format)]
        hidden = [option for option in FORMAT_OPTIONS if option not in rules.options]
        hidden += ["boards"] if entered.get("venue", self.like.venue) == Event.Venue.ONLINE else ONLINE_ONLY
        hidden += ["variant"] if rules.changes_variant else []
        hidden += ["match_points"] if rules.changes_variant else []
        hidden += [] if entered.get("starts_at") else ["check_in_minutes"]
        hidden += [] if entered.get("entry_cap") else ["start_when_full"]
        for name in entered.keys() & {*hidden, *(n for n in DEFAULTED if entered.get(n) in (None, ""))}:
            entered[name] = getattr(Event(), name)
        if "variant" in entered:
            keys = one_point_variants() if rules.changes_variant else [entered["variant"]]
            declared = {name for key in keys for name in get_variant(key).house_rules}
            entered["house_rules"] = {
                name: value for name, value in house.items() if value and name in declared
            }
        return entered

    @property
    def script_data(self) -> dict[str, Any]:
        """What the page needs in order to show only the fields that apply."""
        return {
            "current": {"format": self.like.format, "variant": self.like.variant, "venue": self.like.venue},
            "formatOptions": FORMAT_OPTIONS,
            "onlineOnly": ONLINE_ONLY,
            "clockOnly": CLOCK_ONLY,
            "formats": {
                key: {
                    "summary": kind.summary,
                    "options": sorted(kind.options),
                    "changes": kind.changes_variant,
                }
                for key, kind in FORMATS.items()
            },
            "variants": {
                v.key: {
                    "summary": v.summary,
                    "house": list(v.house_rules),
                    "timed": v.timed,
                    "cube": v.uses_cube,
                }
                for v in all_variants()
            },
        }
