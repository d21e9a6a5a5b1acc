"""The inputs that are about a stage: its settings, which its model declares, and one of its rounds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext
from rest_framework import serializers

from barpoint.core.actions.inputs import ApiField, Input, Json, identifier
from games.engine import all_variants

from ...formats import FORMATS, Side
from ...formats.consolation import FIRST_MATCH
from ...formats.labels import round_label
from ...models import Event, Stage
from ...models.places_wording import PLACES_HELP
from ...models.stages import TAKES_IN_WORDS
from ..loading import as_it_stands
from . import rounds, stage_setup
from .stage_settings import FORMAT_OPTIONS, MAX_LOSERS_ROUND

#: A label and a line of help for each setting of play, here and on the event's form.
WORDS = {
    "variant": ("Game", ""),
    "match_points": ("Match points", "Such as 5, or 5-7-9 for a knockout that lengthens towards its final."),
    "rounds": ("Rounds", ""),
    "groups": ("Groups", "Filled in a snake by seeding."),
    "meetings": ("Times that each pair meets", ""),
    "lives": ("Losses that put a player out", ""),
    "third_place": ("Play a third-place match", ""),
    "tie_breaks": ("Break ties by opponents' wins, then head-to-head", ""),
    "bye_filler": ("A computer player fills the bye", ""),
    "cube": ("Use the doubling cube", ""),
    "bux_per_win": ("Bux for each win", ""),
    "purse": ("Purse", "Left empty, a knockout has 1 for each entrant and other formats have none."),
    "purse_split": ("Split, in percent by place", ""),
}
ON_PAGE = (
    "name",
    "source",
    "takes",
    "places",
    "losers",
    "format",
    *(name for name in WORDS if name != "cube"),
)


def format_field(*, required: bool = True) -> ApiField:
    choices = "The choices are " + ", ".join(FORMATS) + "."
    return serializers.ChoiceField(
        list(FORMATS), required=required, error_messages={"invalid_choice": choices}
    )


class PlaySerializer(serializers.ModelSerializer[Stage]):
    house_rules = serializers.DictField(child=serializers.CharField(max_length=60), required=False)
    variant_pool = serializers.ListField(
        child=serializers.CharField(max_length=60), max_length=50, required=False
    )

    class Meta:
        model = Stage
        fields = [name for name in stage_setup.SETTINGS if name not in ("source", "losers")]
        validators: list[Any] = []
        extra_kwargs = {
            "match_points": {"help_text": "`3`, `3-5` or `3/2/3`. The default suits the format and variant."},
            "places": {
                "help_text": "`8` is the top eight, `5-8` a range, `3-3` one place; in groups, of each."
            },
        }


def setting_fields(*names: str) -> dict[str, ApiField]:
    """Fresh API fields for these settings of a stage."""
    fields = PlaySerializer().get_fields() | {"format": format_field()}
    return {name: field for name, field in fields.items() if name in names}


def stage_of(subject: Event | Stage) -> Stage:
    """The stage to change or, for an event, a likely one to add."""
    if isinstance(subject, Stage):
        return subject
    first = subject.first_stage
    has_losers = first.get_format().consolation() and not subject.has_stages
    takes = (
        Stage.Takes.LOSERS
        if has_losers
        else Stage.Takes.SIGN_UP
        if subject.has_stages
        else Stage.Takes.PLACES
    )
    return Stage(
        event=subject, name="", source=first, takes=takes, format="single-elimination", variant=first.variant
    )


@dataclass(frozen=True)
class StageSettings(Input):
    is_new: bool

    def api_fields(self) -> dict[str, ApiField]:
        fields = setting_fields(*stage_setup.SETTINGS)
        if not self.is_new:
            fields["format"] = format_field(required=False)
        about = f"`{FIRST_MATCH}`, or the last round whose losers enter. By default, all but the final's."
        return fields | {
            "name": serializers.CharField(max_length=60, required=self.is_new),
            "source": identifier(required=False, help_text="An earlier stage; by default, the first."),
            "losers": serializers.CharField(
                max_length=12, required=False, allow_blank=True, allow_null=True, help_text=about
            ),
        }

    def form_fields(self, subject: Event | Stage) -> dict[str, forms.Field]:
        stage = stage_of(subject)
        fields = {name: field for name, field in forms.fields_for_model(Stage, ON_PAGE).items() if field}
        earlier = [
            (other.pk, other.name) for other in stage.event.stage_list if not stage.pk or other.pk < stage.pk
        ]
        last_rounds = [(str(n), f"Up to round {n}") for n in range(1, MAX_LOSERS_ROUND + 1)]
        fields |= {
            "source": forms.TypedChoiceField(label="It follows", choices=earlier, coerce=int),
            "takes": forms.ChoiceField(label="And takes", choices=TAKES_IN_WORDS, widget=forms.RadioSelect),
            "places": forms.CharField(
                label=gettext("Places that go on"), max_length=12, required=False, help_text=PLACES_HELP
            ),
            "losers": forms.ChoiceField(
                label="Which losers",
                choices=[
                    ("", "Every round before the final"),
                    (FIRST_MATCH, "Of their first match"),
                    *last_rounds,
                ],
                required=False,
            ),
            "format": forms.ChoiceField(choices=[(key, kind.name) for key, kind in FORMATS.items()]),
            "variant": forms.ChoiceField(choices=[(variant.key, variant.name) for variant in all_variants()]),
        }
        for name, field in fields.items():
            field.initial = stage.source_id if name == "source" else getattr(stage, name)
            if name in WORDS:
                field.label, field.help_text = WORDS[name]
            # The page's script shows a field only with these formats, or this way of taking players.
            if name in (*FORMAT_OPTIONS, "bux_per_win"):
                field.widget.attrs["data-formats"] = " ".join(
                    k for k, f in FORMATS.items() if name in f.options
                )
            elif name in TAKES_IN_WORDS:
                field.widget.attrs["data-takes"] = name
        hidden = ["bye_filler"] * (not stage.event.is_online)
        hidden += [] if stage.event.pays_bux else ["bux_per_win", "purse", "purse_split"]
        return {name: field for name, field in fields.items() if name not in hidden}

    def from_form(self, cleaned: Mapping[str, Any], subject: Event | Stage) -> Json:
        """What the page hides goes back to its default."""
        settings = {name: cleaned[name] for name in ON_PAGE if name in cleaned}
        rules = Stage(format=settings["format"], takes=settings["takes"]).get_format()
        hidden = [option for option in FORMAT_OPTIONS if option not in rules.options]
        hidden += [name for name in ("places", "losers") if name != settings["takes"]]
        like = subject.first_stage if isinstance(subject, Event) else subject
        same_game = (
            {"house_rules": like.house_rules, "cube": like.cube}
            if like.variant == settings["variant"]
            else {"house_rules": {}}
        )
        return settings | same_game | {name: getattr(Stage(), name) for name in hidden}


class RoundChoice(Input):
    def api_fields(self) -> dict[str, ApiField]:
        return {
            "round": identifier(),
            "bracket": serializers.ChoiceField(
                [side.value for side in Side if side], required=False, allow_null=True
            ),
        }

    def form_fields(self, subject: Stage) -> dict[str, forms.Field]:
        lengths = rounds.uncalled_rounds(as_it_stands(subject.event)[subject.pk])
        choices = [
            (
                f"{node.side} {node.round}",
                f"{round_label(subject.get_format(), node, subject.lines)}, now to {points}",
            )
            for node, points in lengths.items()
        ]
        return {"round": forms.ChoiceField(choices=choices)}

    def from_form(self, cleaned: Mapping[str, Any], subject: Stage) -> Json:
        bracket, number = cleaned["round"].split(" ")
        return {"bracket": bracket, "round": int(number)}
