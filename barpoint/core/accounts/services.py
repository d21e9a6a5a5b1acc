import hashlib
import secrets

from django.contrib.auth import password_validation
from django.contrib.auth.tokens import default_token_generator
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import constant_time_compare
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from ..configuration.current import current_site
from ..errors import Conflict, Forbidden, NotFound, Refusal
from ..limits import SIGN_UPS
from ..models import ApiToken, User

TOKENS_PER_ACCOUNT = 20


def current_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Forbidden("Log in first.")
    return request.user


def check_may_sign_up(request: HttpRequest) -> None:
    if not current_site().may_sign_up(request):
        raise Forbidden(_("This site is not open to new accounts. Ask its admin for one."))


def sign_up(*, username: str, password: str, email: str = "", address: str) -> User:
    SIGN_UPS.spend(address)
    user = User(username=username, email=email)
    try:
        user.full_clean(exclude=["password", "username_key"])
        password_validation.validate_password(password, user)
    except ValidationError as error:
        raise Refusal(" ".join(dict.fromkeys(error.messages))) from None
    user.set_password(password)
    try:
        with transaction.atomic():
            user.save()
    except IntegrityError:
        raise Refusal("That name is taken.") from None
    return user


def issue_token(*, user: User, name: str) -> str:
    if user.tokens.count() >= TOKENS_PER_ACCOUNT:
        raise Conflict(f"An account can have {TOKENS_PER_ACCOUNT} tokens. Revoke one first.")
    token = secrets.token_hex(20)
    user.tokens.create(name=name, digest=token_digest(token))
    return token


def revoke_token(*, user: User, token_id: int) -> None:
    if not user.tokens.filter(pk=token_id).delete()[0]:
        raise NotFound("Your account has no such token.")


def user_for_token(token: str) -> User:
    found = ApiToken.objects.select_related("user").filter(digest=token_digest(token)).first()
    if found is None:
        raise Forbidden("This token is unknown or revoked.")
    if not found.user.is_active:
        raise Forbidden("This account is suspended.")
    return found.user


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _admin_code() -> str | None:
    """Only whoever can read the site's secret can know it, and it lapses once there is an admin."""
    if User.objects.filter(is_superuser=True).exists():
        return None
    return signing.Signer(salt="first-admin").signature("claim")


def admin_claim_path() -> str | None:
    code = _admin_code()
    return code and reverse("claim-admin", args=[code])


def check_admin_code(code: str) -> None:
    expected = _admin_code()
    if expected is None or not constant_time_compare(code, expected):
        raise Forbidden("This link has been used, or is not the one that the server printed.")


@transaction.atomic
def claim_admin(*, user: User, code: str) -> None:
    User.objects.select_for_update().order_by("pk").first()  # Two claims take turns.
    check_admin_code(code)
    user.is_staff = user.is_superuser = user.is_approved_director = True
    user.save(update_fields=["is_staff", "is_superuser", "is_approved_director"])


def password_reset_path(user: User) -> str:
    user_code = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("password_reset_confirm", args=[user_code, default_token_generator.make_token(user)])
