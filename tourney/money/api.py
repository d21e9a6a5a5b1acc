from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from barpoint.core.actions.api import Resource
from barpoint.core.actions.forms import Body
from barpoint.core.actions.inputs import identifier

from ..models import Event
from . import services
from .models import Pot
from .payouts import payout_sheet
from .terms import MAX_POTS


@extend_schema_field(
    {"oneOf": [{"type": "string"}, {"type": "object", "additionalProperties": {"type": "string"}}]}
)
class SplitField(serializers.DictField):
    child = serializers.CharField(max_length=100, allow_blank=True)

    def to_internal_value(self, data: Any) -> Any:
        return self.child.run_validation(data) if isinstance(data, str) else super().to_internal_value(data)


class PotSerializer(Body):
    id = identifier(required=False, allow_null=True)
    name = serializers.CharField(max_length=60, required=False)
    side = serializers.BooleanField(default=False, help_text="A side pool, and not the entry fee.")
    fee = serializers.DecimalField(max_digits=12, decimal_places=None)
    club_share = serializers.IntegerField(min_value=0, max_value=100, default=0, help_text="In percent.")
    split = SplitField(help_text='Percentages by place, as text: "70/30", or by the name of each stage.')


class PotsSerializer(Body):
    pots = serializers.ListField(child=PotSerializer(), max_length=MAX_POTS)


class TickSerializer(Body):
    entrant = identifier()
    paid = serializers.BooleanField(default=True)


class PayeeSerializer(Body):
    entrant = serializers.IntegerField()
    name = serializers.CharField()
    amount = serializers.CharField()


class PayoutSerializer(PayeeSerializer):
    stage = serializers.CharField(allow_null=True)
    place = serializers.IntegerField(allow_null=True, help_text="Null for a refund.")


class PotSheetSerializer(Body):
    id = serializers.IntegerField()
    name = serializers.CharField()
    paid = serializers.ListField(child=serializers.IntegerField(), help_text="The entrants who are ticked.")
    payouts = PayoutSerializer(many=True)
    taken = serializers.CharField(help_text="The sum of the next four.")
    paid_out = serializers.CharField()
    kept = serializers.CharField()
    undecided = serializers.CharField()
    left_over = serializers.CharField()


class PayoutSheetSerializer(Body):
    currency = serializers.CharField()
    pots = PotSheetSerializer(many=True)
    people = PayeeSerializer(many=True, help_text="What each is due from all the pots.")


class EventMoney(Resource[Event]):
    queryset = Event.objects.all()
    serializer_class = PotsSerializer
    permission_classes = [IsAuthenticated]

    def get_object(self) -> Event:
        event = super().get_object()
        services.check_treasurer(event, self.caller)
        return event

    @extend_schema(summary="The entry fee and the side pools, for the club's staff")
    @action(detail=True)
    def pots(self, request: Request, pk: str) -> Response:
        return Response({"pots": services.terms_of(self.get_object())})

    @extend_schema(summary="Set the entry fee and the side pools")
    @pots.mapping.put
    def set_pots(self, request: Request, pk: str) -> Response:
        services.set_pots(event=self.get_object(), by=self.caller, **self.body(PotsSerializer))
        return Response({"pots": services.terms_of(self.get_object())})

    @extend_schema(summary="The payout sheet, for the club's staff", responses=PayoutSheetSerializer)
    @action(detail=True)
    def payouts(self, request: Request, pk: str) -> Response:
        return Response(PayoutSheetSerializer(payout_sheet(self.get_object())).data)


class Pots(Resource[Pot]):
    queryset = Pot.objects.select_related("event__club")
    serializer_class = TickSerializer

    @extend_schema(summary="Tick an entrant as having paid, or untick them")
    @action(detail=True, methods=["post"])
    def paid(self, request: Request, pk: str) -> Response:
        pot = self.get_object()
        services.check_treasurer(pot.event, self.caller)
        body = self.body(TickSerializer)
        services.tick(pot=pot, by=self.caller, **{"paid" if body["paid"] else "unpaid": [body["entrant"]]})
        return Response(body)
