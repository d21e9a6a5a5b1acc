"""The small forms of the desk. Each gives the keyword arguments of its service."""

from typing import Any

from django import forms

from games.seams import computers

from ..formats.base import MAX_ENTRANTS
from ..models import Entrant, Pairing
from ..models.log import MAX_MESSAGE_LENGTH
from ..roster import MAX_FILE_BYTES, MAX_NAME_LENGTH, MAX_RATING
from ..services.entries import MAX_BOTS_PER_ACCOUNT
from ..services.match_rulings import MAX_ADDED_SECONDS

NOBODY = "nobody"


def levels() -> list[tuple[str, str]]:
    return [(level, level.title()) for level in computers]


def reason_field(*, required: bool = True) -> forms.CharField:
    return forms.CharField(
        max_length=MAX_MESSAGE_LENGTH,
        required=required,
        help_text="Shown in the public log.",
        widget=forms.TextInput({"list": "reasons"}),
    )


def seats_of(pairing: Pairing) -> list[tuple[int | str, str]]:
    return [(entrant.pk, entrant.name) for entrant in pairing.entrants]


class Plain(forms.Form):
    def __init__(self, *args: Any, subject: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.prepare(subject)
        if "reason" in self.fields:
            self.fields["reason"] = self.fields.pop("reason")  # Last.

    def prepare(self, subject: Any) -> None:
        """Fit the fields to the event, pairing or entrant in hand."""

    @property
    def arguments(self) -> dict[str, Any]:
        return self.cleaned_data


class Reason(Plain):
    reason = reason_field()


class Report(Plain):
    def prepare(self, subject: Pairing) -> None:
        self.fields["winner"] = forms.ChoiceField(choices=self.winners(subject), widget=forms.RadioSelect)
        for name, entrant in zip(("first_score", "second_score"), subject.entrants, strict=False):
            label = f"{entrant.name}'s score (optional)"
            self.fields[name] = forms.IntegerField(label=label, min_value=0, max_value=9999, required=False)

    def winners(self, pairing: Pairing) -> list[tuple[int | str, str]]:
        return seats_of(pairing)

    def clean(self) -> None:
        if (self.cleaned_data.get("first_score") is None) != (self.cleaned_data.get("second_score") is None):
            raise forms.ValidationError("Give both scores, or neither.")

    @property
    def arguments(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        scores = given.pop("first_score", None), given.pop("second_score", None)
        winner = None if given["winner"] == NOBODY else int(given["winner"])
        return given | {"winner": winner, "scores": None if None in scores else scores}


class Result(Report):
    def prepare(self, subject: Pairing) -> None:
        super().prepare(subject)
        is_ruling = subject.event.is_online or subject.disputed or subject.status == Pairing.Status.FINISHED
        if subject.event.is_online:
            self.fields = {"winner": self.fields["winner"]}
        self.fields["forfeit"] = forms.BooleanField(label="The loser forfeited", required=False)
        self.fields["reason"] = reason_field(required=is_ruling)
        if subject.winner:
            other = subject.opponent_of(subject.winner)
            self.initial = {"winner": other and other.pk, "forfeit": subject.outcome == "forfeit"} | dict(
                self.initial
            )

    def winners(self, pairing: Pairing) -> list[tuple[int | str, str]]:
        return [*seats_of(pairing), (NOBODY, "Nobody: both forfeit")]


class AddedTime(Reason):
    def prepare(self, subject: Pairing) -> None:
        self.fields["entrant"] = forms.TypedChoiceField(
            label="For", choices=seats_of(subject), coerce=int, widget=forms.RadioSelect
        )
        self.fields["seconds"] = forms.IntegerField(min_value=1, max_value=MAX_ADDED_SECONDS, initial=120)


class Rewind(Reason):
    action = forms.IntegerField(label="Action number", min_value=1, help_text="As the replay shows it.")


class Transcript(Plain):
    file = forms.FileField(label="Transcript (.mat)")

    def prepare(self, subject: Pairing) -> None:
        choices = [("", "Go by the names in the file"), *seats_of(subject)]
        self.fields["left"] = forms.TypedChoiceField(
            label="Player in its left column", choices=choices, coerce=int, empty_value=None, required=False
        )


class Release(Plain):
    variant = forms.CharField(max_length=60, required=False)


class Swap(Plain):
    def prepare(self, subject: Any) -> None:
        players = subject.entrants.filter(status=Entrant.Status.ACTIVE).values_list("pk", "name")
        self.fields["players"] = forms.TypedMultipleChoiceField(
            choices=list(players), coerce=int, widget=forms.CheckboxSelectMultiple, required=False
        )

    def clean_players(self) -> list[int]:
        if len(self.cleaned_data["players"]) != 2:
            raise forms.ValidationError("Tick exactly two players to swap.")
        return list(self.cleaned_data["players"])

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(zip(("first", "second"), self.cleaned_data["players"], strict=True))


class Roster(Plain):
    names = forms.CharField(widget=forms.Textarea({"rows": 8}), required=False, strip=False)
    file = forms.FileField(label="Or a CSV or xlsx file", required=False, allow_empty_file=True)

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["names"].strip()) == bool(self.cleaned_data["file"]):
            raise forms.ValidationError("Type some names or choose a file, one of the two.")

    @property
    def arguments(self) -> dict[str, Any]:
        return {"roster": self.cleaned_data["file"] or self.cleaned_data["names"][: MAX_FILE_BYTES + 1]}


class Bots(Plain):
    level = forms.ChoiceField(choices=levels)
    number = forms.IntegerField(min_value=1, max_value=MAX_BOTS_PER_ACCOUNT, initial=1)


class Username(Plain):
    username = forms.CharField(max_length=40)


class Announcement(Plain):
    text = forms.CharField(label="Announcement", max_length=MAX_MESSAGE_LENGTH)


class Message(Plain):
    message = forms.CharField(max_length=MAX_MESSAGE_LENGTH, required=False)


class EntrantDetails(Plain):
    name = forms.CharField(max_length=MAX_NAME_LENGTH)
    rating = forms.FloatField(
        min_value=0, max_value=MAX_RATING, required=False, help_text="For seeding by rating."
    )
    seed = forms.IntegerField(
        min_value=1,
        max_value=MAX_ENTRANTS,
        required=False,
        help_text="Seeds go first, unless the draw is random.",
    )

    def prepare(self, subject: Entrant) -> None:
        self.initial = {name: getattr(subject, name) for name in self.fields}


class Replacement(Reason):
    name = forms.CharField(label="Name", max_length=MAX_NAME_LENGTH, required=False)
    username = forms.CharField(label="Account", max_length=40, required=False)
    bot = forms.ChoiceField(
        label="Or a computer player", choices=lambda: [("", "—"), *levels()], required=False
    )

    def prepare(self, subject: Entrant) -> None:
        del self.fields["name" if subject.event.is_online else "bot"]
