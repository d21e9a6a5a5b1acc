import secrets

from django.db import models

from games.engine import Variant

from ..formats import FORMATS, Format, Settings
from ..formats.base import MAX_ENTRANTS
from ..formats.consolation import FIRST_MATCH
from ..formats.elimination_swiss import MAX_LIVES, MIN_LIVES
from ..formats.prizes import DEFAULT_SPLIT
from ..formats.stages import Progress, Takes
from ..formats.true_swiss import MAX_ROUNDS
from .fields import choices_of, variant_with, within
from .places_wording import who_goes_on

MAX_STAGES = 8
#: Whom a later stage can take from its source.
TAKES_IN_WORDS = {
    Takes.PLACES.value: "Those in the best places, when it has finished",
    Takes.LOSERS.value: "Its losers, as they lose",
    Takes.SIGN_UP.value: "Whoever is out and signs up",
}


def new_seed() -> int:
    return secrets.randbelow(2**31)


class Stage(models.Model):
    Status = Progress
    Takes = Takes

    event = models.ForeignKey("tourney.Event", models.CASCADE, related_name="stages")
    name = models.CharField(max_length=60, default="Main")
    source = models.ForeignKey("self", models.RESTRICT, null=True, blank=True, related_name="+")
    takes = models.CharField(max_length=10, choices=TAKES_IN_WORDS, blank=True)
    places = models.CharField(max_length=12, blank=True)
    losers = models.CharField(max_length=12, blank=True)

    format = models.CharField(max_length=30)
    match_points = models.CharField(max_length=40, blank=True)
    variant = models.CharField(max_length=60, default="standard")
    house_rules = models.JSONField(default=dict, blank=True)
    variant_pool = models.JSONField(default=list, blank=True)
    cube = models.BooleanField(default=True)
    rounds = within(1, MAX_ROUNDS)
    groups = within(1, MAX_ENTRANTS // 2, default=1)
    meetings = within(1, 2, default=1)
    lives = within(MIN_LIVES, MAX_LIVES, default=3)
    third_place = models.BooleanField(default=False)
    tie_breaks = models.BooleanField(default=False)
    bye_filler = models.BooleanField(default=False)
    bux_per_win = within(0, 1000, default=5)
    purse = within(0, 1_000_000)
    purse_split = models.CharField(max_length=100, default=DEFAULT_SPLIT)

    status = models.CharField(max_length=10, choices=choices_of(Status), default=Status.WAITING.value)
    closed = models.BooleanField(default=False, help_text="Its field is known, so it can be drawn.")
    lines = models.PositiveIntegerField(default=0, help_text="The size of its draw.")
    released_rounds = models.PositiveIntegerField(default=0, help_text="A knockout releases only its draw.")
    proposed_round = models.PositiveIntegerField(null=True, blank=True, help_text="Where a release goes to.")
    held = models.BooleanField(default=False, help_text="The next round waits for the director, for once.")
    seed = models.PositiveIntegerField(default=new_seed, help_text="For a sign-up's draw, and for lots.")
    tie_rulings = models.JSONField(default=list, blank=True)
    drawn_from = models.PositiveBigIntegerField(default=0, help_text="A checksum of the source's results.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["event", "name"], name="one_stage_a_name"),
            models.UniqueConstraint(
                fields=["event"], condition=models.Q(source=None), name="one_first_stage"
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"{self.event.get_absolute_url()}#stage-{self.pk}"

    def get_format(self) -> Format:
        rules = FORMATS[self.format]
        return (rules.consolation() if self.takes == self.Takes.LOSERS else None) or rules

    @property
    def points(self) -> tuple[int, ...]:
        return self.get_format().parse_points(self.match_points)

    @property
    def points_in_words(self) -> str:
        return self.get_format().points_in_words(self.points)

    def get_variant(self) -> Variant:
        return variant_with(self.variant, self.house_rules)

    @property
    def settings(self) -> Settings:
        options = (
            "rounds",
            "third_place",
            "tie_breaks",
            "bye_filler",
            "groups",
            "meetings",
            "lives",
            "losers",
        )
        return Settings(self.points, **{name: getattr(self, name) for name in options})

    @property
    def proposal_label(self) -> str:
        return self.get_format().proposal_label(self.released_rounds)

    @property
    def intake_in_words(self) -> str:
        """Who plays in a later stage."""
        if self.source_id is None:
            return ""
        source = self.event.stage(self.source_id)
        if self.takes == self.Takes.SIGN_UP:
            return "For anybody who is out of the other stages, and signs up."
        if self.takes == self.Takes.PLACES:
            return who_goes_on(self.places, source=source.name, groups=source.groups)
        if self.losers == FIRST_MATCH:
            return f"For whoever loses their first match in {source.name}."
        if self.losers:
            return f"For whoever loses in {source.name} up to round {self.losers}."
        return f"For whoever loses in {source.name} before its final."


class StageEntry(models.Model):
    """With no seed, they have signed up or declined. Who has dropped into a consolation is derived."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="entries", db_index=False)
    entrant = models.ForeignKey("tourney.Entrant", models.CASCADE, related_name="stage_entries")
    seed = models.PositiveIntegerField(null=True, blank=True, help_text="Their seeding in the draw, from 1.")
    line = models.PositiveIntegerField(null=True, blank=True)
    group = models.PositiveIntegerField(null=True, blank=True)
    left = models.BooleanField(default=False, help_text="They declined, or are back in another stage.")

    class Meta:
        verbose_name_plural = "stage entries"
        constraints = [models.UniqueConstraint(fields=["stage", "entrant"], name="one_entry_a_stage")]

    def __str__(self) -> str:
        return f"{self.entrant} in {self.stage}"


class Round(models.Model):
    """What is set for a whole round. Its pairings are those of its stage, bracket and number."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="round_set", db_index=False)
    bracket = models.CharField(max_length=10, blank=True)
    number = models.PositiveIntegerField()
    points = models.PositiveIntegerField(null=True, blank=True, help_text="The director's own length.")
    variant = models.CharField(max_length=60, blank=True, help_text="Its own game, once that is announced.")
    house_rules = models.JSONField(default=dict, blank=True)
    play_by = models.DateTimeField(null=True, blank=True, help_text="In a league.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stage", "bracket", "number"], name="one_round_a_number")
        ]

    def __str__(self) -> str:
        return f"{self.stage}, round {self.number}"
