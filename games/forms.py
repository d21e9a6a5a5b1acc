from typing import Any

from django import forms

from . import engine, extensions
from .models import TIMERS
from .services import tables

HOUSE = "house"


class TableForm(forms.Form):
    """The page hides what the choices so far make meaningless, and the browser does not send it."""

    opponent = forms.ChoiceField(
        label="Against",
        widget=forms.RadioSelect,
        initial="computer",
        choices=[
            ("computer", "The computer"),
            ("open", "Anyone: list my table on the home page"),
            ("link", "A friend: give me a link to send"),
        ],
    )
    ranked = forms.BooleanField(
        required=False, help_text="One game of backgammon with the default options. It moves your rating."
    )
    level = forms.ChoiceField(label="Computer player", required=False, initial=tables.DEFAULT_COMPUTER)
    variant = forms.ChoiceField(label="Game", required=False, initial="standard")
    length = forms.IntegerField(
        label="Match points", min_value=1, max_value=99, required=False, help_text="Leave empty for one game."
    )
    cube = forms.BooleanField(label="Doubling cube", required=False, initial=True)
    timer = forms.ChoiceField(
        required=False,
        choices=[
            *((name, f"{name.title()}: {seconds} s a turn") for name, seconds in TIMERS.items()),
            ("clock", f"Match clock: 2 minutes a point, {tables.DELAY_SECONDS} s delay"),
        ],
    )
    minutes = forms.IntegerField(
        label="Minutes until STOP",
        min_value=1,
        max_value=60,
        required=False,
        initial=tables.TIMED_SECONDS // 60,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        variants = engine.all_variants()
        self._offer("level", [(level, level.title()) for level in extensions.computers])
        self._offer("variant", [(variant.key, variant.name) for variant in variants])
        for variant in variants:
            for name, rule in variant.house_rules.items():
                choices = [(value, text.capitalize()) for value, text in rule.choices.items()]
                field = forms.ChoiceField(label=f"House rule: {rule.label}", choices=choices, required=False)
                self.fields[f"{HOUSE}:{variant.key}:{name}"] = field

    def _offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = choices

    def options(self) -> dict[str, Any]:
        """The arguments of `open_table`."""
        given = {name: value for name, value in self.cleaned_data.items() if value not in ("", None)}
        prefix = f"{HOUSE}:{given.get('variant')}:"
        options = {name: value for name, value in given.items() if not name.startswith(f"{HOUSE}:")}
        options["house"] = {
            name.removeprefix(prefix): given[name] for name in given if name.startswith(prefix)
        }
        if "minutes" in options:
            options["timed_seconds"] = 60 * options.pop("minutes")
        return options
