from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from .mail_server import STARTTLS_PORT


class SignUp(models.TextChoices):
    ANYBODY = "anybody", _("Anybody")
    LINK = "link", _("Only people who have the sign-up link")
    NOBODY = "nobody", _("Nobody: an admin makes each account")


class Founders(models.TextChoices):
    ANYBODY = "anybody", _("Anybody with an account")
    DIRECTORS = "directors", _("Approved directors and admins")
    ADMINS = "admins", _("Only admins")


class Configuration(models.Model):
    """At most one row. Until the admin saves something there is none, and the defaults hold."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(max_length=40, default="Barpoint")
    address = models.CharField(max_length=200, blank=True)
    hosts = models.JSONField(default=list, help_text="Of every address that the site has had.")
    mail_host = models.CharField(max_length=200, blank=True)
    mail_port = models.PositiveIntegerField(
        default=STARTTLS_PORT, validators=[MinValueValidator(1), MaxValueValidator(65_535)]
    )
    mail_username = models.CharField(max_length=200, blank=True)
    mail_password = models.CharField(max_length=500, blank=True)
    mail_from = models.EmailField(blank=True)
    sign_up = models.CharField(max_length=10, choices=SignUp, default=SignUp.ANYBODY)
    sign_up_code = models.CharField(max_length=40, blank=True)
    founders = models.CharField(max_length=10, choices=Founders, default=Founders.ANYBODY)

    def __str__(self) -> str:
        return self.name
