"""The one form that creates, copies and changes an event."""

from typing import Any

from django import forms
from django.http import QueryDict

from barpoint.core.models import User
from barpoint.core.submissions.changes import ChangesForm
from games.engine import all_variants, get_variant

from ..clubs.models import Club
from ..events.setup import EVENT_SETTINGS, RUNNING_SETTINGS, settings_of
from ..events.stages import stage_inputs
from ..events.stages.releases import one_point_variants
from ..events.stages.stage_settings import PLAY_SETTINGS
from ..formats import FORMATS
from ..formats.outline import PRESETS
from ..models import Event, Stage
from ..models.pacing import PACINGS, get_pacing, pacing_choices, pacing_options
from ..models.places_wording import PLACES_HELP

HOUSE = "house_"
COPIED_STAGES = "copied"
FORMAT_OPTIONS = sorted({option for kind in FORMATS.values() for option in kind.options})
IN_PERSON_ONLY = ("boards", "first_table")
BUX = ("bux_per_win", "purse", "purse_split", "bux_fee")
ONLINE_ONLY = ("timer", "no_show_minutes", "reconnect_seconds", "bye_filler", "cube", "min_entrants")
CLOCK_ONLY = ("clock_seconds_per_point", "clock_delay_seconds")
#: Left empty, these go back to their defaults.
DEFAULTED = (
    *("venue", "variant", "seeding", "timer", *CLOCK_ONLY),
    *("no_show_minutes", "reconnect_seconds", "timed_minutes", "bux_per_win", "purse_split"),
    *("groups", "meetings", "lives", "days_per_round", "first_table", "entry", "weight", "bux_fee"),
)

#: A title and its fields. The first section is always open.
SECTIONS = {
    "": (
        *("name", "venue", "preset", "format", "variant", HOUSE, "variant_pool", "match_points"),
        *("rounds", "groups", "qualifiers", "meetings", "lives", "starts_at"),
    ),
    "Entries and seeding": (
        *("description", "entry", "min_rating", "max_rating", "min_entrants", "entry_cap", "start_when_full"),
        *("check_in_minutes", "seeding", "weight"),
    ),
    "Rounds and play": (
        *("pacing", "days_per_round"),
        *("third_place", "tie_breaks", "bye_filler", "cube", *IN_PERSON_ONLY, "timer", *CLOCK_ONLY),
        *("timed_minutes", "no_show_minutes", "reconnect_seconds", "round_cap_minutes", "hide_chances"),
    ),
    "Bux": BUX,
}
WORDS = stage_inputs.WORDS | {
    "name": ("Name", ""),
    "venue": ("Where", ""),
    "variant_pool": ("Games to draw from", "Leave all unticked for every game."),
    "match_points": ("Match points", " "),
    "starts_at": ("Start time", "Optional. Online, the event then starts by itself."),
    "description": ("Notes for players", ""),
    "entry": ("Who may join", "A director can enter others too."),
    "min_rating": ("Lowest rating", ""),
    "max_rating": ("Highest rating", ""),
    "min_entrants": ("Fewest entrants", "With fewer at its start time, the event is cancelled."),
    "weight": ("Weight", "Multiplies its master points in a season."),
    "bux_fee": ("Bux to enter", "They go into the purse. Whoever leaves before the start has them back."),
    "entry_cap": ("Most entrants", "Anyone later goes on a waiting list."),
    "start_when_full": ("Start as soon as it is full", ""),
    "check_in_minutes": ("Check-in, in minutes before the start", "Whoever has not checked in is left out."),
    "boards": ("Number of boards", "Pairings queue for them. Leave empty if there are enough."),
    "days_per_round": (
        "Days for each round",
        "Every round has a play-by date, this many days after the last.",
    ),
    "first_table": ("First table number", ""),
    "clock_seconds_per_point": ("Reserve, in seconds for each match point", ""),
    "clock_delay_seconds": ("Delay, in seconds a turn", ""),
    "timed_minutes": ("Minutes from START to STOP", "For timed games."),
    "no_show_minutes": ("Minutes to come to the table", ""),
    "reconnect_seconds": ("Seconds to reconnect", ""),
    "hide_chances": ("Hide each player's chance of winning", "The finishing time is still shown."),
    "round_cap_minutes": ("Time cap, in minutes", "The desk flags any table that takes longer."),
}


class EventForm(ChangesForm, forms.ModelForm[Event]):
    class Meta:
        model = Event
        fields = EVENT_SETTINGS
        widgets = {
            "venue": forms.RadioSelect,
            "description": forms.Textarea({"rows": 3}),
            "starts_at": forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
        }

    def __init__(
        self,
        data: QueryDict | None = None,
        *,
        owner: User,
        like: Event | None,
        is_new: bool,
        club: Club | None = None,
    ) -> None:
        """The form starts from `like`, and saves nothing itself: `settings` go to a service."""
        if like is None:
            like = Event(venue=Event.Venue.IN_PERSON if club else Event.Venue.ONLINE)
            like.stage_list = [Stage(event=like, format="single-elimination")]
        self.edits = not is_new
        self.like, self.club = like, club if is_new else like.club
        self.pays_bux = self.club.approved if self.club else owner.is_approved_director
        initial = settings_of(like)
        super().__init__(data, initial=initial | ({"starts_at": None} if is_new else {}))
        of_stage = forms.fields_for_model(Stage, [name for name in PLAY_SETTINGS if name != "house_rules"])
        self.fields |= {name: field for name, field in of_stage.items() if field}
        self.fields["variant"] = forms.ChoiceField(choices=[(v.key, v.name) for v in all_variants()])
        self.fields["variant_pool"] = forms.MultipleChoiceField(
            choices=[(key, get_variant(key).name) for key in one_point_variants()],
            widget=forms.CheckboxSelectMultiple,
            required=False,
        )
        if is_new:
            self._offer_presets()
        for name, (label, help_text) in WORDS.items():
            self.fields[name].label, self.fields[name].help_text = label, help_text
        for name in DEFAULTED:
            self.fields[name].required = False
        self.fields["format"] = forms.ChoiceField(choices=[(key, kind.name) for key, kind in FORMATS.items()])
        self.fields["format"].help_text = self.fields["variant"].help_text = " "  # The page fills these in.
        pacings = [("", "The usual for this format and game"), *pacing_choices()]
        self.fields["pacing"] = forms.ChoiceField(choices=pacings, required=False)
        for variant in all_variants():
            for name, rule in variant.house_rules.items():
                self.fields[HOUSE + name] = forms.ChoiceField(
                    label=f"{variant.name}: {rule.label.lower()}",
                    choices=list(rule.choices.items()),
                    initial=like.first_stage.house_rules.get(name),
                    required=False,
                )
        if not (self.club and (self.club.approved or (like.bux_fee and not is_new))):
            del self.fields["bux_fee"]
        if self.club is None:
            del self.fields["weight"]
            ways = [choice for choice in Event.Entry.choices if choice[0] != Event.Entry.MEMBERS]
            self.fields["entry"].widget.choices = ways
        if not is_new and like.status != Event.Status.REGISTERING:
            self.fields = {name: field for name, field in self.fields.items() if name in RUNNING_SETTINGS}

    def _offer_presets(self) -> None:
        choices = [("", "One stage"), *((key, preset.label) for key, preset in PRESETS.items())]
        if self.like.has_stages:
            choices.insert(0, (COPIED_STAGES, ", ".join(stage.name for stage in self.like.stage_list)))
        self.fields["preset"] = forms.ChoiceField(
            label="Stages", choices=choices, initial=choices[0][0], required=False, widget=forms.RadioSelect
        )
        self.fields["qualifiers"] = forms.CharField(
            label="Places that go on",
            max_length=12,
            required=False,
            help_text=PLACES_HELP,
        )

    @property
    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        def named(wanted: str) -> list[forms.BoundField]:
            return [f for f in self if f.name == wanted or (wanted == HOUSE and f.name.startswith(HOUSE))]

        found = [
            (title, [field for name in names for field in named(name)]) for title, names in SECTIONS.items()
        ]
        return [(title, fields) for title, fields in found if fields]

    @property
    def has_start_time(self) -> bool:
        return bool(self.cleaned_data.get("starts_at"))

    @property
    def settings(self) -> dict[str, Any]:
        """What was entered, less the fields that the page hides for this format, game and venue."""
        entered = dict(self.cleaned_data)
        house = {
            name.removeprefix(HOUSE): entered.pop(name) for name in self.fields if name.startswith(HOUSE)
        }
        if entered.get("preset") == COPIED_STAGES:
            entered |= {"preset": "", "stages_like": self.like}
        preset = PRESETS.get(entered.get("preset", ""))
        rules = FORMATS[str((preset.first if preset else {**self.initial, **entered})["format"])]
        hidden = [option for option in FORMAT_OPTIONS if option not in rules.options]
        hidden += (
            IN_PERSON_ONLY if entered.get("venue", self.like.venue) == Event.Venue.ONLINE else ONLINE_ONLY
        )
        hidden += ["variant"] if rules.changes_variant else []
        hidden += ["match_points"] if rules.changes_variant else []
        hidden += set(pacing_options()) - get_pacing(entered.get("pacing", "")).options
        hidden += [] if self.has_start_time else ["check_in_minutes"]
        hidden += [] if entered.get("entry_cap") else ["start_when_full"]
        for name in entered.keys() & {*hidden, *(n for n in DEFAULTED if entered.get(n) in (None, ""))}:
            entered[name] = getattr(Stage() if name in PLAY_SETTINGS else Event(), name)
        if "variant" in entered:
            keys = one_point_variants() if rules.changes_variant else [entered["variant"]]
            declared = {name for key in keys for name in get_variant(key).house_rules}
            entered["house_rules"] = {
                name: value for name, value in house.items() if value and name in declared
            }
        return entered

    @property
    def changed_settings(self) -> dict[str, Any]:
        """Another choice of stages can give any setting another meaning, so it takes them all along."""
        if self.changes().keys() & {"preset", "qualifiers"}:
            return self.settings
        return self.changes(lambda form: form.settings)

    @property
    def script_data(self) -> dict[str, Any]:
        """What the page needs in order to show only the fields that apply."""
        return {
            "current": {name: self.initial[name] for name in ("format", "variant", "venue")},
            "formatOptions": FORMAT_OPTIONS,
            "onlineOnly": ONLINE_ONLY,
            "inPersonOnly": IN_PERSON_ONLY,
            "presets": {
                key: {
                    "format": preset.first["format"],
                    "suggests": preset.suggests | {"qualifiers": preset.later[0].get("places", "")},
                }
                for key, preset in PRESETS.items()
            },
            "pacingOptions": pacing_options(),
            "pacings": {key: sorted(get_pacing(key).options) for key in ("", *PACINGS)},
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
