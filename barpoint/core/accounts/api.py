from collections.abc import Sequence
from typing import Any

from django.contrib.auth import authenticate
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ..admission import export, hashes_passwords
from ..api_input import validated
from ..errors import Forbidden
from ..models import ApiToken, User
from . import personal_data, services


class CredentialsSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(max_length=40)
    password = serializers.CharField(max_length=200, trim_whitespace=False)


class TokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    username = serializers.CharField()


class PasswordSerializer(serializers.Serializer[Any]):
    password = serializers.CharField(max_length=200, trim_whitespace=False)


class AccountSerializer(serializers.ModelSerializer[User]):
    password = serializers.CharField(
        max_length=200,
        trim_whitespace=False,
        write_only=True,
        required=False,
        help_text="The present one, which a change of `email` needs.",
    )

    class Meta:
        model = User
        fields = ["id", "username", "email", "auto_forced_plays", "is_approved_director", "password"]
        read_only_fields = ["username", "is_approved_director"]


class StoredTokenSerializer(serializers.ModelSerializer[ApiToken]):
    current = serializers.SerializerMethodField(help_text="Whether this call was made with it.")

    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "current"]

    def get_current(self, token: ApiToken) -> bool:
        return token.digest == services.token_digest(self.context["request"].auth or "")


@hashes_passwords
class TokenIssuer(APIView):
    """Its POST is a login in itself, so a stale token or cookie that comes with it is ignored."""

    permission_classes = [IsAuthenticated]

    def get_authenticators(self) -> list[BaseAuthentication]:
        return [] if self._is_login() else super().get_authenticators()

    def get_permissions(self) -> Sequence[Any]:
        return [] if self._is_login() else super().get_permissions()

    def _is_login(self) -> bool:
        return getattr(self.request, "method", None) not in ("GET", "HEAD")

    def issue(self, user: User) -> Response:
        token = services.issue_token(user=user, name="Made through the API")
        return Response({"token": token, "username": user.username}, status=201)


class Accounts(TokenIssuer):
    @extend_schema(request=CredentialsSerializer, responses={201: TokenSerializer}, auth=[])
    def post(self, request: Request) -> Response:
        """Sign up."""
        services.check_may_sign_up(request)
        given = validated(CredentialsSerializer, request.data)
        return self.issue(services.sign_up(**given, address=request.META["REMOTE_ADDR"]))


class Tokens(TokenIssuer):
    @extend_schema(responses=StoredTokenSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The caller's tokens, oldest first. Their secrets are not kept."""
        tokens = services.current_user(request).tokens.order_by("pk")
        return Response(StoredTokenSerializer(tokens, many=True, context={"request": request}).data)

    @extend_schema(request=CredentialsSerializer, responses={201: TokenSerializer}, auth=[])
    def post(self, request: Request) -> Response:
        """Log in, for a new token."""
        user = authenticate(request._request, **validated(CredentialsSerializer, request.data))
        if not isinstance(user, User):
            raise Forbidden("Wrong username or password.")
        return self.issue(user)


class Token(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke a token, which also ends its sockets."""
        services.revoke_token(user=services.current_user(request), token_id=token_id)
        return Response(status=204)


@hashes_passwords
class Me(APIView):
    permission_classes = [IsAuthenticated]
    serializer_class = AccountSerializer

    def get(self, request: Request) -> Response:
        """The caller's account."""
        return Response(AccountSerializer(services.current_user(request)).data)

    def patch(self, request: Request) -> Response:
        """Change the caller's preferences."""
        user = services.current_user(request)
        changes = validated(AccountSerializer, request.data, instance=user, partial=True)
        personal_data.change_preferences(request._request, user, **changes)
        return Response(AccountSerializer(user).data)

    @extend_schema(request=PasswordSerializer, responses={204: None})
    def delete(self, request: Request) -> Response:
        """Delete the caller's account, for good. It takes `password`. Results stay, under a label."""
        given = validated(PasswordSerializer, request.data)
        personal_data.delete(request._request, services.current_user(request), **given)
        return Response(status=204)


@export
class Export(APIView):
    permission_classes = [IsAuthenticated]

    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> Response:
        """All that the site stores about the caller."""
        return Response(personal_data.export(services.current_user(request)))
