from typing import Any

from django.contrib.auth import authenticate
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ..errors import Forbidden
from ..models import User
from . import services


class CredentialsSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(max_length=40)
    password = serializers.CharField(max_length=200, trim_whitespace=False)


class TokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField()
    username = serializers.CharField()


class AccountSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "username", "email", "auto_forced_plays", "is_approved_director"]
        read_only_fields = ["username", "is_approved_director"]


class TokenIssuer(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    def credentials(self) -> dict[str, str]:
        given = CredentialsSerializer(data=self.request.data)
        given.is_valid(raise_exception=True)
        return dict(given.validated_data)

    def issue(self, user: User) -> Response:
        token = services.issue_token(user=user, name="Made through the API")
        return Response({"token": token, "username": user.username}, status=201)


class Accounts(TokenIssuer):
    @extend_schema(request=CredentialsSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Sign up."""
        return self.issue(services.sign_up(**self.credentials(), address=request.META["REMOTE_ADDR"]))


class Tokens(TokenIssuer):
    @extend_schema(request=CredentialsSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Log in, for a new token."""
        user = authenticate(request._request, **self.credentials())
        if not isinstance(user, User):
            raise Forbidden("Wrong username or password.")
        return self.issue(user)


class Me(APIView):
    permission_classes = [IsAuthenticated]
    serializer_class = AccountSerializer

    def get(self, request: Request) -> Response:
        """The caller's account."""
        return Response(AccountSerializer(services.current_user(request)).data)

    def patch(self, request: Request) -> Response:
        """Change the caller's preferences."""
        account = AccountSerializer(services.current_user(request), request.data, partial=True)
        account.is_valid(raise_exception=True)
        account.save()
        return Response(account.data)
