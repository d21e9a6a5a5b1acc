"""A person's notices. Each route is there for an account, and again under a private link's key."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.api_input import validated
from barpoint.core.paging import PAGE_PARAMETER, paged_response

from . import push_keys, store, subscriptions
from .kinds import KINDS, as_text
from .models import MAX_URL_LENGTH, Notice, Subscription
from .people import Person, choices_of, link_of, notices_of, person_for, subscriptions_of, topics_for
from .subscriptions import Visit

MOST_SEEN_AT_ONCE = 100
MAX_ID = 2**63 - 1


class NoticeSerializer(serializers.ModelSerializer[Notice]):
    topic = serializers.SerializerMethodField()
    title = serializers.SerializerMethodField()
    text = serializers.SerializerMethodField()
    link = serializers.SerializerMethodField()
    parameters = serializers.DictField(source="data")

    class Meta:
        model = Notice
        fields = ["id", "kind", "topic", "title", "text", "parameters", "link", "told_at", "seen_at"]

    def get_topic(self, notice: Notice) -> str:
        return KINDS[notice.kind].topic.key

    def get_title(self, notice: Notice) -> str:
        return as_text(notice)[0]

    def get_text(self, notice: Notice) -> str:
        return as_text(notice)[1]

    def get_link(self, notice: Notice) -> str:
        return link_of(notice)


class NoticeQuerySerializer(serializers.Serializer[Any]):
    unseen = serializers.BooleanField(required=False)
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)


class SeenSerializer(serializers.Serializer[Any]):
    ids = serializers.ListField(
        child=serializers.IntegerField(min_value=0, max_value=MAX_ID), max_length=MOST_SEEN_AT_ONCE
    )


class SubscriptionSerializer(serializers.ModelSerializer[Subscription]):
    class Meta:
        model = Subscription
        fields = ["id", "way", "address", "label", "time_zone", "confirmed", "blocked", "created_at"]


class ChoicesSerializer(serializers.Serializer[Any]):
    choices = serializers.DictField(
        child=serializers.DictField(child=serializers.BooleanField()), help_text="By topic, then by way."
    )


class NoticeSettingsSerializer(ChoicesSerializer):
    topics = serializers.DictField(child=serializers.CharField(), help_text="What each is called.")
    unavailable = serializers.DictField(child=serializers.CharField(), help_text="By way, the reason.")
    push_key = serializers.CharField(help_text="The `applicationServerKey` to subscribe with.")
    subscriptions = SubscriptionSerializer(many=True)


class BrowserKeysSerializer(serializers.Serializer[Any]):
    p256dh = serializers.RegexField(r"^[A-Za-z0-9_-]+=*\Z", max_length=100)
    auth = serializers.RegexField(r"^[A-Za-z0-9_-]+=*\Z", max_length=30)


class ZonedSerializer(serializers.Serializer[Any]):
    time_zone = serializers.CharField(max_length=60, required=False, allow_blank=True)


class BrowserSerializer(ZonedSerializer):
    """A `PushSubscription` as JSON."""

    endpoint = serializers.CharField(max_length=MAX_URL_LENGTH)
    keys = BrowserKeysSerializer()
    expirationTime = serializers.FloatField(read_only=True, help_text="Ignored.")
    name = serializers.CharField(source="label", max_length=60, required=False, allow_blank=True)


class MailAddressSerializer(ZonedSerializer):
    address = serializers.EmailField(max_length=254)


class PersonalView(APIView):
    #: The key in the path is then the only credential.
    by_private_link = False

    def get_authenticators(self) -> list[Any]:
        return [] if self.by_private_link else super().get_authenticators()

    def get_permissions(self) -> Sequence[Any]:
        return [] if self.by_private_link else [IsAuthenticated()]

    @property
    def person(self) -> Person:
        return person_for(self.request, self.kwargs.get("key"))


class Notices(PersonalView):
    @extend_schema(parameters=[NoticeQuerySerializer, PAGE_PARAMETER], responses=NoticeSerializer(many=True))
    def get(self, request: Request, **path: Any) -> Response:
        """The newest 100 notices after `offset`. Reading them here does not count as seeing them."""
        notices = notices_of(self.person).select_related("entrant")
        query = validated(NoticeQuerySerializer, request.query_params)
        if query.get("unseen"):
            notices = notices.filter(seen_at=None)
        return paged_response(request, notices[query["offset"] :], NoticeSerializer)


class Seen(PersonalView):
    @extend_schema(request=SeenSerializer, responses={204: None})
    def post(self, request: Request, **path: Any) -> Response:
        """Say that notices have been seen, so that they are not sent."""
        store.mark_seen(person=self.person, **validated(SeenSerializer, request.data))
        return Response(status=204)


class Settings(PersonalView):
    @extend_schema(responses=NoticeSettingsSerializer)
    def get(self, request: Request, **path: Any) -> Response:
        """What comes by which way, to where, and which ways are unavailable."""
        person = self.person
        found = {
            "choices": choices_of(person),
            "topics": {topic.key: topic.label for topic in topics_for(person)},
            "unavailable": Visit.of(request).unavailable(),
            "push_key": push_keys.public_key(),
            "subscriptions": subscriptions_of(person),
        }
        return Response(NoticeSettingsSerializer(found).data)

    @extend_schema(request=ChoicesSerializer, responses=NoticeSettingsSerializer)
    def patch(self, request: Request, **path: Any) -> Response:
        """Change some choices."""
        subscriptions.choose(person=self.person, **validated(ChoicesSerializer, request.data))
        return self.get(request)


class Browsers(PersonalView):
    @extend_schema(request=BrowserSerializer, responses={201: SubscriptionSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Subscribe a browser to Web Push."""
        made = subscriptions.subscribe_browser(
            person=self.person, visit=Visit.of(request), **validated(BrowserSerializer, request.data)
        )
        return Response(SubscriptionSerializer(made).data, status=201)


class Addresses(PersonalView):
    @extend_schema(request=MailAddressSerializer, responses={201: SubscriptionSerializer})
    def post(self, request: Request, **path: Any) -> Response:
        """Give an e-mail address. It is sent a link to confirm it."""
        made = subscriptions.subscribe_address(
            person=self.person, visit=Visit.of(request), **validated(MailAddressSerializer, request.data)
        )
        return Response(SubscriptionSerializer(made).data, status=201)


class OneSubscription(PersonalView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int, **path: Any) -> Response:
        """Remove a browser or an address."""
        subscriptions.unsubscribe(person=self.person, subscription_id=id)
        return Response(status=204)
