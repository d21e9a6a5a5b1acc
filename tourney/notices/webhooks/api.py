from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.accounts.services import current_user
from barpoint.core.api_input import validated

from ...clubs.access import check_staff
from ...clubs.models import Club
from ..models import Webhook, WebhookDelivery
from ..subscriptions import Visit
from . import services
from .messages import data_of


class WebhookSerializer(serializers.ModelSerializer[Webhook]):
    types = serializers.ListField(
        child=serializers.ChoiceField(Webhook.Type.choices),
        max_length=20,
        required=False,
        help_text="All, unless given.",
    )

    class Meta:
        model = Webhook
        fields = ["id", "club", "url", "style", "types", "active", "failing", "secret", "created_at"]
        read_only_fields = ["club", "failing", "secret", "created_at"]


class NewWebhookSerializer(WebhookSerializer):
    class Meta(WebhookSerializer.Meta):
        fields = ["url", "style", "types"]


class WebhookDeliverySerializer(serializers.ModelSerializer[WebhookDelivery]):
    content = serializers.SerializerMethodField(help_text="The `data` of the message.")
    outcome = serializers.CharField(source="outcome_text", help_text="Of the last attempt.")
    next_attempt_at = serializers.DateTimeField(source="due_at", allow_null=True)

    class Meta:
        model = WebhookDelivery
        fields = [
            "id",
            "message_id",
            "type",
            "content",
            "status",
            "attempts",
            "outcome",
            "next_attempt_at",
            "created_at",
        ]

    def get_content(self, delivery: WebhookDelivery) -> dict[str, Any]:
        return data_of(delivery)


class StaffView(APIView):
    permission_classes = [IsAuthenticated]

    def acting(self) -> dict[str, Any]:
        user = current_user(self.request)
        return {"webhook": services.webhook_for(webhook_id=self.kwargs["id"], by=user), "by": user}


class ClubWebhooks(StaffView):
    @extend_schema(responses=WebhookSerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """A club's webhooks, for its staff."""
        webhooks = services.webhooks_of(club=get_object_or_404(Club, pk=id), by=request.user)
        return Response(WebhookSerializer(webhooks, many=True).data)

    @extend_schema(request=NewWebhookSerializer, responses={201: WebhookSerializer})
    def post(self, request: Request, id: int) -> Response:
        """Add a webhook."""
        club, user = get_object_or_404(Club, pk=id), current_user(request)
        check_staff(club, user)
        given: dict[str, Any] = {"style": Webhook.Style.STANDARD, "types": Webhook.Type.values}
        given |= validated(NewWebhookSerializer, request.data)
        webhook = services.add(club=club, by=user, site=Visit.of(request).site, **given)
        return Response(WebhookSerializer(webhook).data, status=201)


class OneWebhook(StaffView):
    serializer_class = WebhookSerializer

    def get(self, request: Request, id: int) -> Response:
        """A webhook, with its secret."""
        return Response(WebhookSerializer(self.acting()["webhook"]).data)

    def patch(self, request: Request, id: int) -> Response:
        """Change a webhook, or turn it on or off."""
        changed = services.change(**self.acting(), **validated(WebhookSerializer, request.data, partial=True))
        return Response(WebhookSerializer(changed).data)

    def delete(self, request: Request, id: int) -> Response:
        """Remove a webhook."""
        services.remove(**self.acting())
        return Response(status=204)


class Secret(StaffView):
    @extend_schema(request=None, responses=WebhookSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Make a new secret. For a day, messages are signed with the old one as well."""
        return Response(WebhookSerializer(services.renew_secret(**self.acting())).data)


class Deliveries(StaffView):
    @extend_schema(responses=WebhookDeliverySerializer(many=True))
    def get(self, request: Request, id: int) -> Response:
        """The latest deliveries, newest first."""
        return Response(
            WebhookDeliverySerializer(services.recent_deliveries(self.acting()["webhook"]), many=True).data
        )

    @extend_schema(request=None, responses={202: WebhookDeliverySerializer})
    def post(self, request: Request, id: int) -> Response:
        """Send a test."""
        return Response(WebhookDeliverySerializer(services.send_test(**self.acting())).data, status=202)


class Resend(StaffView):
    @extend_schema(request=None, responses={202: WebhookDeliverySerializer})
    def post(self, request: Request, id: int, delivery_id: int) -> Response:
        """Send a delivery again, with the same id."""
        delivery = services.send_again(**self.acting(), delivery_id=delivery_id)
        return Response(WebhookDeliverySerializer(delivery).data, status=202)
