from django.db import models

from barpoint.core.models import User
from barpoint.core.timekeeping import now
from games.services.chat import MAX_CHARACTERS

from ..models import Entrant, Event

MAX_AUTHOR_LENGTH = 200


class Line(models.Model):
    """What somebody typed. A deleted line keeps its place and its author, and loses its text."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="lobby_lines")
    user = models.ForeignKey(User, models.SET_NULL, null=True, blank=True, related_name="+")
    entrant = models.ForeignKey(Entrant, models.SET_NULL, null=True, blank=True, related_name="+")
    author = models.CharField(max_length=MAX_AUTHOR_LENGTH, help_text="Their name at the time.")
    by_staff = models.BooleanField(default=False)
    text = models.CharField(max_length=MAX_CHARACTERS, blank=True)
    at = models.DateTimeField(default=now)

    def __str__(self) -> str:
        return f"{self.author}: {self.text}"
