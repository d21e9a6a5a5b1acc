"""The Site page's forms."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator
from django.forms.models import model_to_dict
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from barpoint.core.configuration.models import Configuration, Founders, SignUp
from barpoint.core.submissions.changes import ChangesForm

AS_TYPED = {"autocapitalize": "none", "autocomplete": "off", "spellcheck": "false"}
PLAIN_LETTERS = RegexValidator(r"^[ -~]*\Z", _("Mail can log in only with letters that have no accents."))


def _environment() -> dict[str, tuple[str, object]]:
    """For each field that the environment overrides: the variable, and the value that the page may show."""
    found: dict[str, tuple[str, object]] = {}
    if settings.PUBLIC_URL:
        found["address"] = "BARPOINT_URL", settings.PUBLIC_URL
    if settings.MAIL_FROM:
        found["mail_from"] = "BARPOINT_MAIL_FROM", settings.MAIL_FROM
    if server := settings.MAIL_SERVER:
        shown = {"host": server.host, "port": server.port, "username": server.username, "password": ""}
        found |= {f"mail_{part}": ("EMAIL_URL", value) for part, value in shown.items()}
    return found


class SettingsForm(ChangesForm):
    """Shows what the environment overrides, and neither checks nor saves it."""

    def __init__(self, data: QueryDict | None, stored: Configuration) -> None:
        super().__init__(data, initial=model_to_dict(stored))
        self.stored = stored
        for name, (variable, value) in _environment().items():
            if field := self.fields.get(name):
                why = _("The server’s environment sets this, in %(variable)s.") % {"variable": variable}
                fixed = forms.CharField(label=field.label, help_text=why, disabled=True, required=False)
                self.fields[name], self.initial[name] = fixed, value


class NameForm(SettingsForm):
    name = forms.CharField(label=_("Name"), max_length=40, help_text=_("It heads every page."))
    address = forms.URLField(
        label=_("Address"),
        required=False,
        max_length=200,
        assume_scheme="https",
        help_text=_(
            "Such as https://club.example.org. Links in mail and QR codes lead there. "
            "Leave it empty on a laptop that moves between networks."
        ),
        widget=forms.TextInput(AS_TYPED | {"inputmode": "url"}),
    )

    def clean_name(self) -> str:
        return " ".join(self.cleaned_data["name"].split())

    def clean_address(self) -> str:
        if not self.cleaned_data["address"]:
            return ""
        url = urlsplit(self.cleaned_data["address"])
        if url.scheme not in ("http", "https") or url.path.strip("/") or url.query or "@" in url.netloc:
            raise forms.ValidationError(_("Give only the start of the address: https://club.example.org."))
        if not url.netloc.isascii():
            raise forms.ValidationError(_("Give this name in its form that starts with xn--."))
        return f"{url.scheme}://{url.netloc.lower()}"


class MailForm(SettingsForm):
    mail_host = forms.RegexField(
        r"^[A-Za-z0-9-]{1,63}(\.[A-Za-z0-9-]{1,63})*\Z",
        label=_("Mail server"),
        required=False,
        max_length=200,
        strip=True,
        help_text=_("Your mail provider calls it the outgoing or SMTP server. Leave it empty for no mail."),
        error_messages={"invalid": _("Give only the server’s name, such as smtp.example.org.")},
        widget=forms.TextInput(AS_TYPED),
    )
    mail_port = forms.IntegerField(
        label=_("Port"), min_value=1, max_value=65_535, help_text=_("Usually 587 or 465.")
    )
    mail_username = forms.CharField(
        label=_("Username at the mail server"),
        required=False,
        max_length=200,
        validators=[PLAIN_LETTERS],
        widget=forms.TextInput(AS_TYPED),
    )
    mail_password = forms.CharField(
        label=_("Password at the mail server"),
        required=False,
        max_length=500,
        strip=False,
        validators=[PLAIN_LETTERS],
        help_text=_("It is only ever sent encrypted. Leave it empty to keep the one that is saved."),
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    mail_from = forms.EmailField(
        label=_("Sender"),
        required=False,
        max_length=254,
        help_text=_("Most providers want your own address with them here."),
    )

    def clean(self) -> None:
        if self.errors or self.fields["mail_password"].disabled:
            return
        given, stored = self.cleaned_data, self.stored
        if not (given["mail_host"] and given["mail_username"]):
            given["mail_password"] = ""
        elif not given["mail_password"]:
            # A password is never sent to a server that it was not typed for.
            if given["mail_host"] != stored.mail_host or not stored.mail_password:
                self.add_error("mail_password", _("Type the password for this server."))
            else:
                given["mail_password"] = stored.mail_password

    def changes(self, read: Any = None) -> dict[str, Any]:
        """The password goes when its server does, though its empty box was left alone."""
        changed = super().changes(read)
        if {"mail_host", "mail_username"} & changed.keys():
            changed["mail_password"] = self.cleaned_data["mail_password"]
        return changed


class AccessForm(SettingsForm):
    sign_up = forms.ChoiceField(label=_("Who may sign up"), choices=SignUp, widget=forms.RadioSelect)
    founders = forms.ChoiceField(label=_("Who may found a club"), choices=Founders, widget=forms.RadioSelect)


class TestMailForm(forms.Form):
    to = forms.EmailField(label=_("Send a test to"), max_length=254)
