"""Pairings, entrants, calls and the ladder."""

from functools import partial

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from barpoint.core.errors import Forbidden

from ..ladder_tables import ladder_rows
from ..models import Call, Entrant, Pairing
from ..services import adjudication, entries, match_rulings, reports, running, transcripts
from . import bodies, serializers
from .base import Resource, command

LADDER_ROWS = 1000


class Pairings(Resource[Pairing]):
    queryset = Pairing.objects.select_related("event")
    serializer_class = serializers.PairingSerializer
    argument = "pairing"

    @extend_schema(summary="One pairing")
    def retrieve(self, request: Request, pk: str) -> Response:
        return self.afresh()

    @extend_schema(
        summary="What a correction would void. Nothing changes",
        request=bodies.Result,
        responses=serializers.PreviewSerializer,
    )
    @action(detail=True, methods=["post"], url_path="preview-correction")
    def preview_correction(self, request: Request, pk: str) -> Response:
        pairing = self.directed()
        body = self.body(bodies.Result)
        body["reason"] = "Preview"
        ruling = partial(adjudication.correct, pairing=pairing, by=self.caller, **body)
        found = adjudication.preview(event=pairing.event, by=self.caller, ruling=ruling)
        return Response(serializers.PreviewSerializer(found).data)

    @extend_schema(
        summary="As a player in person: report, confirm or dispute the result", request=bodies.Report
    )
    @action(detail=True, methods=["post"])
    def report(self, request: Request, pk: str) -> Response:
        pairing = self.get_object()
        entrant = reports.entry_of(pairing.event, self.caller)
        reports.report(pairing=pairing, entrant=entrant, **self.body(bodies.Report))
        return self.afresh()

    @extend_schema(
        summary="As a player: call the director", request=bodies.Message, responses=serializers.CallSerializer
    )
    @action(detail=True, methods=["post"], url_path="call-director")
    def call_director(self, request: Request, pk: str) -> Response:
        pairing = self.get_object()
        entrant = reports.entry_of(pairing.event, self.caller)
        call = reports.call_director(entrant=entrant, pairing=pairing, **self.body(bodies.Message))
        return Response(serializers.CallSerializer(call).data)

    @extend_schema(summary="Attach a .mat transcript, which fills in the result", request=bodies.Transcript)
    @action(detail=True, methods=["post"], parser_classes=[MultiPartParser])
    def transcript(self, request: Request, pk: str) -> Response:
        transcripts.attach(pairing=self.directed(), by=self.caller, **self.body(bodies.Transcript))
        return self.afresh()

    result = command(
        "result", running.enter_result, bodies.Result, "Enter a result, award a match or forfeit it"
    )
    correct = command("correct", adjudication.correct, bodies.Correction, "Correct a result")
    pause = command("pause", match_rulings.pause_match, bodies.Reason, "Pause the match")
    resume = command("resume", match_rulings.resume_match, bodies.Reason, "Resume a paused match")
    add_time = command("add-time", match_rulings.add_time, bodies.AddedTime, "Give a player more time")
    restart = command("restart", match_rulings.restart, bodies.Reason, "Play the match again from the start")
    reinstate = command(
        "reinstate", match_rulings.reinstate, bodies.Reason, "Reopen a forfeit where it stood"
    )
    resume_from = command(
        "resume-from", match_rulings.resume_from, bodies.Rewind, "Go back to an earlier turn"
    )
    call_start = command("call-start", running.start_table, None, "START, for this table of a timed game")
    call_stop = command("call-stop", running.stop_table, None, "STOP, for this table of a timed game")


class Entrants(Resource[Entrant]):
    queryset = Entrant.objects.select_related("event", "user")
    serializer_class = serializers.EntrantSerializer
    argument = "entrant"

    @extend_schema(summary="One entrant", responses=serializers.PrivateEntrantSerializer)
    def retrieve(self, request: Request, pk: str) -> Response:
        entrant = self.get_object()
        trusted = entrant.event.is_directed_by(request.user) or (
            entrant.user and entrant.user == request.user
        )
        data = serializers.PrivateEntrantSerializer(entrant).data
        return Response(data if trusted else data | {"private_url": None})

    @extend_schema(summary="Change a name, rating or seed", request=bodies.EntrantChange)
    def partial_update(self, request: Request, pk: str) -> Response:
        entrant = self.directed()
        as_it_is = {"name": entrant.name, "rating": entrant.rating, "seed": entrant.seed}
        entries.edit_entrant(entrant=entrant, by=self.caller, **as_it_is | self.body(bodies.EntrantChange))
        return self.afresh()

    @extend_schema(summary="Strike off an entry that is not in the draw")
    def destroy(self, request: Request, pk: str) -> Response:
        entries.remove(entrant=self.get_object(), by=self.caller)
        return Response(status=204)

    @extend_schema(
        summary="As a withdrawn player: ask to return",
        request=bodies.Message,
        responses=serializers.CallSerializer,
    )
    @action(detail=True, methods=["post"], url_path="ask-to-return")
    def ask_to_return(self, request: Request, pk: str) -> Response:
        entrant = self.get_object()
        if entrant.user != self.caller:
            raise Forbidden("Only that player can ask to return.")
        call = reports.call_director(entrant=entrant, pairing=None, **self.body(bodies.Message))
        return Response(serializers.CallSerializer(call).data)

    check_in = command("check-in", entries.check_in, bodies.CheckIn, "Check in", directors_only=False)
    withdraw = command("withdraw", entries.withdraw, bodies.OptionalReason, "Withdraw", directors_only=False)
    disqualify = command("disqualify", adjudication.disqualify, bodies.Reason, "Disqualify")
    admit = command("admit", entries.admit, bodies.Reason, "Admit from the waiting list, or readmit")
    replace = command("replace", adjudication.replace, bodies.Replacement, "Hand the entry to somebody else")
    mute = command("mute", match_rulings.mute, bodies.Mute, "Mute, or unmute, in table chat")


class Calls(Resource[Call]):
    queryset = Call.objects.select_related("event")
    serializer_class = serializers.CallSerializer
    argument = "call"

    answer = command("answer", reports.answer_call, None, "Mark a call as answered, ending its pause")


class Ladder(APIView):
    @extend_schema(
        summary=f"The best {LADDER_ROWS:,} players by rating",
        responses=serializers.LadderRowSerializer(many=True),
    )
    def get(self, request: Request) -> Response:
        return Response(serializers.LadderRowSerializer(ladder_rows("rating")[:LADDER_ROWS], many=True).data)
