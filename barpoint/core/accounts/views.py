import logging
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm, PasswordResetForm, SetPasswordForm
from django.core import mail
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from ..admission import export, hashes_passwords
from ..configuration.current import current_site
from ..configuration.mail import answer_in
from ..errors import NotFound, Refusal
from ..forms import RefusalAsError
from ..limits import RESET_MAILS
from ..models import User
from ..submissions.changes import ChangesForm
from . import personal_data, services

logger = logging.getLogger(__name__)


class SignUpForm(forms.Form):
    username = forms.CharField(
        max_length=40,
        help_text="Other players see this.",
        widget=forms.TextInput({"autofocus": True, "autocomplete": "username", "autocapitalize": "none"}),
    )
    password = forms.CharField(
        strip=False,
        max_length=200,
        help_text="At least 8 characters.",
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    email = forms.EmailField(label="Email (optional)", required=False, help_text="Only to reset a password.")


def _present_password(**options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "current-password"})
    return forms.CharField(
        label=gettext_lazy("Your password"), strip=False, max_length=200, widget=widget, **options
    )


class PreferencesForm(ChangesForm):
    email = forms.EmailField(label=gettext_lazy("Email address"), required=False)
    password = _present_password(required=False, help_text=gettext_lazy("Only to change the address."))
    auto_forced_plays = forms.BooleanField(
        label=gettext_lazy("Play forced moves for me"),
        required=False,
        help_text=gettext_lazy("When a roll has just one legal play."),
    )


class DeleteForm(forms.Form):
    password = _present_password()


class TokenForm(forms.Form):
    name = forms.CharField(label="What it is for", max_length=60)


def _sign_up(request: HttpRequest, form: SignUpForm) -> User | None:
    if form.is_valid():
        with RefusalAsError(form):
            user = services.sign_up(**form.cleaned_data, address=request.META["REMOTE_ADDR"])
            auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
            return user
    return None


@hashes_passwords
def sign_up(request: HttpRequest) -> HttpResponse:
    services.check_may_sign_up(request)
    form = SignUpForm(request.POST or None)
    destination = request.GET.get("next", "")
    if _sign_up(request, form):
        is_ours = destination.startswith("/") and url_has_allowed_host_and_scheme(destination, None)
        return redirect(destination if is_ours else "home")
    return render(request, "accounts/sign_up.html", {"form": form})


@hashes_passwords
def claim_admin(request: HttpRequest, code: str) -> HttpResponse:
    services.check_admin_code(code)
    form = SignUpForm(request.POST or None)
    user = request.user if isinstance(request.user, User) else _sign_up(request, form)
    if user and request.method == "POST":
        services.claim_admin(user=user, code=code)
        messages.success(request, _("You are the site admin. Site, on your account page, leads back here."))
        return redirect("site:site")
    return render(request, "accounts/claim_admin.html", {"form": form})


@hashes_passwords
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user = services.current_user(request)
    making_token = "make_token" in request.POST
    shown = {"email": user.email, "auto_forced_plays": user.auto_forced_plays}
    preferences = PreferencesForm(request.POST if request.POST and not making_token else None, initial=shown)
    token_form = TokenForm(request.POST if making_token else None)
    if preferences.is_valid():
        with RefusalAsError(preferences, "password"):
            personal_data.change_preferences(request, user, **preferences.changes())
            messages.success(request, "Saved.")
            return redirect("account")
    # The page that shows a token is the answer to a form, so reloading it sends the form again.
    if token_form.is_valid() and user.tokens.filter(name=token_form.cleaned_data["name"]).exists():
        token_form.add_error(
            "name", _("You already have a token for that. Revoke it, or name this one differently.")
        )
    token = services.issue_token(user=user, **token_form.cleaned_data) if token_form.is_valid() else None
    context = {"preferences": preferences, "token_form": token_form, "new_token": token}
    return render(request, "accounts/account.html", context)


@export
@login_required
def export_account(request: HttpRequest) -> HttpResponse:
    data = personal_data.export(services.current_user(request))
    response = JsonResponse(data, json_dumps_params={"indent": 2, "ensure_ascii": False})
    response["Content-Disposition"] = 'attachment; filename="barpoint-account.json"'
    return response


@hashes_passwords
@login_required
def delete_account(request: HttpRequest) -> HttpResponse:
    form = DeleteForm(request.POST or None)
    if form.is_valid():
        with RefusalAsError(form):
            personal_data.delete(request, services.current_user(request), **form.cleaned_data)
            auth.logout(request)
            messages.success(request, _("Your account is deleted."))
            return redirect("home")
    return render(request, "accounts/delete.html", {"form": form})


@require_POST
@login_required
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    with suppress(NotFound):  # A second press finds it gone.
        services.revoke_token(user=services.current_user(request), token_id=token_id)
    return redirect("account")


class NewPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> User:
        """Django saves the whole row, which would undo a suspension made while the password was hashed."""
        user: User = super().save(commit=False)
        user.save(update_fields=["password"])
        return user


class ChangedPasswordForm(NewPasswordForm, PasswordChangeForm):
    pass


@hashes_passwords
class PasswordChange(auth_views.PasswordChangeView):
    form_class = ChangedPasswordForm
    template_name = "accounts/password.html"
    success_url = "/account/"

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(
            self.request, _("Your password is changed. Your other logins and your API tokens have ended.")
        )
        return super().form_valid(form)


class ResetForm(PasswordResetForm):
    def send_links(self, origin: str) -> None:
        """Unlike `save`, it lets a failure through. A dead server fails alike for every address."""
        site = current_site()
        subject = _("Your password for %(site)s") % {"site": site.name}
        with mail.get_connection() as connection:
            for user in self.get_users(self.cleaned_data["email"]):
                link = (site.address or origin) + services.password_reset_path(user)
                body = render_to_string("accounts/password_reset_mail.txt", {"user": user, "link": link})
                mail.send_mail(subject, body, site.mail_sender, [user.email], connection=connection)


def password_reset(request: HttpRequest) -> HttpResponse:
    form, sends_mail = ResetForm(request.POST or None), current_site().sends_mail
    if form.is_valid():
        if not sends_mail:
            raise Refusal("This site sends no mail. Ask its admin for a reset link.")
        RESET_MAILS.spend(request.META["REMOTE_ADDR"])
        try:
            form.send_links(request.build_absolute_uri("/")[:-1])
        except OSError as error:
            logger.warning("A password reset could not be mailed: %s", answer_in(error))
            form.add_error(
                None,
                _("The mail could not be sent. Try again later, or ask the site admin for a reset link."),
            )
        else:
            messages.success(request, "If an account has that address, a link is on its way.")
            return redirect("login")
    return render(request, "accounts/password_reset.html", {"form": form, "sends_mail": sends_mail})


@hashes_passwords
class PasswordResetConfirm(auth_views.PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "accounts/password.html"
    success_url = "/"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
