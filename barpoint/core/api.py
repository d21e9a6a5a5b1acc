"""What every API view shares. DRF imports this module while it loads its views, so it imports none."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, throttling
from rest_framework.request import Request

from .accounts.services import user_for_token
from .errors import Forbidden
from .limits import API_CALLS
from .models import User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        try:
            return user_for_token(key), key
        except Forbidden as refusal:
            raise exceptions.AuthenticationFailed(refusal.message) from None


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "header", "name": "Authorization", "description": "`Token …`"}


class Throttle(throttling.BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        API_CALLS.spend(request.user.pk or request.META.get("REMOTE_ADDR"))
        return True
