"""Everything here is read-only. A site admin rules through the same pages and services as a director."""

from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html_join

from barpoint.core.admin import ReadOnlyAdmin

from .events.acting import Subject, event_of
from .events.all_actions import offers
from .models import BuxEntry, Entrant, Event, Pairing, RatingChange, Ruling, Stage


class Adjudicated(ReadOnlyAdmin):
    readonly_fields = ["adjudicate"]

    @admin.display(description="Adjudicate")
    def adjudicate(self, subject: Subject) -> str:
        event = event_of(subject)
        links = [("Open the desk", reverse("tourney:desk", args=[event.pk])), *offers(subject)]
        return format_html_join(" · ", '<a href="{1}">{0}</a>', links)


@admin.register(Event)
class EventAdmin(Adjudicated):
    list_display = ["name", "format", "status", "owner", "on_ladder", "adjudicate"]
    list_filter = ["status", "stages__format", "venue"]
    list_select_related = ["owner"]
    search_fields = ["name", "owner__username"]

    def format(self, event: Event) -> str:
        return event.first_stage.format


@admin.register(Stage)
class StageAdmin(Adjudicated):
    list_display = ["name", "event", "format", "status", "adjudicate"]
    list_select_related = ["event"]
    search_fields = ["event__name"]
    exclude = ["seed"]


@admin.register(Pairing)
class PairingAdmin(Adjudicated):
    list_display = ["__str__", "event", "label", "status", "winner", "disputed", "adjudicate"]
    list_filter = ["status", "disputed"]
    list_select_related = ["event", "first", "second", "winner", "match"]
    search_fields = ["event__name", "first__name", "second__name"]


@admin.register(Entrant)
class EntrantAdmin(Adjudicated):
    list_display = ["name", "event", "user", "status", "final_place", "adjudicate"]
    list_select_related = ["event", "user"]
    search_fields = ["name", "event__name"]
    exclude = ["key"]


@admin.register(Ruling)
class RulingAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "event", "by", "text", "reason", "own_match", "by_admin"]
    list_select_related = ["event", "by"]
    list_filter = ["routine", "own_match", "by_admin", "kind"]
    search_fields = ["event__name", "by__username"]


@admin.register(BuxEntry)
class BuxEntryAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "user", "kind", "event", "amount"]
    list_select_related = ["user", "event"]
    search_fields = ["user__username", "event__name"]


@admin.register(RatingChange)
class RatingChangeAdmin(ReadOnlyAdmin):
    list_display = ["created_at", "user", "change", "rating_after"]
    search_fields = ["user__username"]
