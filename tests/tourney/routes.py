"""Every route that changes an event, found from the product's own tables so that none is missed."""

from contextlib import contextmanager
from functools import cache

from django.db import transaction
from django.urls import include, path
from drf_spectacular.generators import SchemaGenerator

from tourney.events.all_actions import ACTIONS
from tourney.events.results import reports

ACTION_PAGES = [(kind, key) for kind, actions in ACTIONS.items() for key in actions]


@cache
def api_writes():
    """Each method and path, such as `post events/{id}/start/`, with the names of its body's fields."""
    schema = SchemaGenerator(patterns=[path("", include("tourney.api.urls"))]).get_schema(public=True)

    def fields(operation):
        for body in operation.get("requestBody", {}).get("content", {}).values():
            return list(schema["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]["properties"])
        return []

    return {
        f"{method} {route[1:]}": fields(operation)
        for route, operations in schema["paths"].items()
        for method, operation in operations.items()
        if method != "get" and not route.startswith("/passes/")  # See api/test_private_links.py.
    }


def subjects(night):
    """What the routes are tried on: A's event, pairing, entry and call."""
    pairing = night.event.pairings.of(night["A"]).earliest("pk")
    call = reports.call_director(entrant=night["A"], pairing=pairing)
    return {
        "event": night.event,
        "stage": night.event.stage_list[-1],
        "pairing": pairing,
        "entrant": night["A"],
        "call": call,
    }


def send(client, route, about, body):
    method, address = route.split()
    address = address.format(id=about[address.partition("s/")[0]].pk)
    encoding = {"format": "multipart" if "file" in api_writes()[route] else "json"}
    if isinstance(body, str):
        encoding = {"content_type": "application/json"}
    return getattr(client, method)(f"/api/v1/{address}", body, **encoding)


def is_done_or_refused(response):
    """With a reason that lies in the request: not for want of permission, a limit or an outage."""
    status = response.status_code
    return status in (200, 201, 204) or (status in (400, 404, 409) and bool(response.json()["detail"]))


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def confirmed(client, page, form):
    """Post a director's form, and then confirm the preview that it brings."""
    shown = client.post(page, form).context["consequences"]
    return client.post(page, form | {"confirmation": shown.confirmation}, follow=True)
