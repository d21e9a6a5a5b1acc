import secrets
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Q
from django.urls import reverse

from barpoint.core.models import User
from barpoint.core.timekeeping import now

from ..roster import MAX_NAME_LENGTH

MAX_REASON_LENGTH = 300


def claim_key() -> str:
    return secrets.token_urlsafe(16)


class Club(models.Model):
    name = models.CharField(max_length=100)
    slug = models.SlugField("short address", max_length=50, unique=True)
    time_zone = models.CharField(max_length=60, default="UTC")
    currency = models.CharField(max_length=3, default="USD", help_text="Its ISO 4217 code, such as GBP.")
    description = models.TextField(max_length=2000, blank=True)
    news = models.TextField("pinned news", max_length=2000, blank=True)
    rungs = models.BooleanField(
        default=False, help_text="Members climb the rungs by beating those above them."
    )
    findable = models.BooleanField(
        default=False, help_text="Search engines may list its pages that name people."
    )
    approved = models.BooleanField(default=False, help_text="Its events pay Bux and are rated.")
    is_home = models.BooleanField("home page", default=False, help_text="The site opens on this club.")
    created_at = models.DateTimeField(default=now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["is_home"], condition=Q(is_home=True), name="one_home")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("clubs:club", args=[self.slug])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def is_run_by(self, user: object) -> bool:
        """Staff of either role, or a site admin."""
        return isinstance(user, User) and (user.is_site_admin or self.staff.filter(user=user).exists())

    def is_owned_by(self, user: object) -> bool:
        owners = self.staff.filter(role=Staff.Role.OWNER)
        return isinstance(user, User) and (user.is_site_admin or owners.filter(user=user).exists())


class Staff(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner"
        DIRECTOR = "director"

    club = models.ForeignKey(Club, models.CASCADE, related_name="staff", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, related_name="club_roles")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        verbose_name_plural = "staff"
        constraints = [models.UniqueConstraint(fields=["club", "user"], name="one_role_a_club")]

    def __str__(self) -> str:
        return f"{self.user}, {self.role}"


class MemberQuerySet(models.QuerySet["Member"]):
    def unmerged(self) -> "MemberQuerySet":
        """One row for each person whom the club knows."""
        return self.filter(merged_into=None)

    def current(self) -> "MemberQuerySet":
        """The member list."""
        return self.unmerged().filter(status=Member.Status.MEMBER)


class Member(models.Model):
    """A lasting name. A merge moves every entry to the member who stays, so no reader follows merges."""

    class Status(models.TextChoices):
        MEMBER = "member"
        APPLICANT = "applicant", "Has asked to join"
        GUEST = "guest", "Not a member"

    club = models.ForeignKey(Club, models.CASCADE, related_name="members")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    name_key = models.TextField(editable=False, help_text="The name as it is compared.")
    user = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="memberships")
    status = models.CharField(max_length=10, choices=Status, default=Status.MEMBER)
    email = models.EmailField("e-mail address", blank=True)
    federation_number = models.CharField(max_length=30, blank=True)
    key = models.CharField(max_length=30, default=claim_key, unique=True, help_text="Their private link.")
    former_names = models.JSONField(default=list, blank=True, help_text="Older logs may hold these.")
    anonymous = models.BooleanField(default=False)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="merged")
    before_merge = models.JSONField(null=True, blank=True, help_text="What undoing the merge gives back.")
    created_at = models.DateTimeField(default=now)

    objects = MemberQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["club", "name_key"], condition=Q(merged_into=None), name="one_member_a_name"
            ),
            models.UniqueConstraint(fields=["club", "user"], name="one_member_an_account"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("clubs:member", args=[self.pk])

    @property
    def survivor(self) -> "Member":
        return self.merged_into.survivor if self.merged_into else self

    @property
    def is_current(self) -> bool:
        return self.status == self.Status.MEMBER and self.merged_into_id is None

    @property
    def can_be_claimed(self) -> bool:
        return self.user_id is None and self.merged_into_id is None and not self.anonymous

    @property
    def private_url(self) -> str:
        return reverse("clubs:claim", args=[self.key])


class SanctionQuerySet(models.QuerySet["Sanction"]):
    def bans_in_force(self) -> "SanctionQuerySet":
        return self.filter(Q(until=None) | Q(until__gt=now()), kind=Sanction.Kind.BAN, lifted_at=None)


class Sanction(models.Model):
    """An entry in a member's history of discipline."""

    class Kind(models.TextChoices):
        WARNING = "warning"
        BAN = "ban"
        FINE = "fine"
        GRANT = "grant"
        PENALTY = "penalty", "Penalty points"

    member = models.ForeignKey(Member, models.CASCADE, related_name="sanctions")
    kind = models.CharField(max_length=10, choices=Kind)
    reason = models.CharField(max_length=MAX_REASON_LENGTH)
    amount = models.PositiveIntegerField(null=True, blank=True, help_text="Bux, or penalty points.")
    until = models.DateTimeField(null=True, blank=True, help_text="A ban without it is for good.")
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=now)
    lifted_at = models.DateTimeField(null=True, blank=True)
    lifted_by = models.ForeignKey(User, models.PROTECT, null=True, blank=True, related_name="+")
    lift_reason = models.CharField(max_length=MAX_REASON_LENGTH, blank=True)

    objects = SanctionQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.get_kind_display()}: {self.member}"
