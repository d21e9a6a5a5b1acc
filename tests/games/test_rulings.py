"""Pauses, results that a ruling replaces, and many tables at once."""

import pytest

from barpoint.core.errors import Conflict
from barpoint.core.statements import Statement, verbatim
from barpoint.runtime import uptime
from games import signals
from games.models import Match
from games.services import records, rulings, tables
from tests.games.conftest import connect

pytestmark = pytest.mark.usefixtures("dice")

Pause = Match.Pause


class TestPauses:
    @pytest.mark.parametrize("own", [Pause.DIRECTOR, Pause.CALL, Pause.DESERTED])
    @pytest.mark.parametrize("organiser_first", [True, False])
    def test_resuming_every_table_leaves_one_that_has_its_own_reason(self, called, own, organiser_first):
        table, other = called().ready(), called().ready()
        ids = [table.id, other.id]
        steps = [lambda: rulings.pause(match_id=table.id, why=own), lambda: rulings.pause_all(match_ids=ids)]
        for step in steps[:: -1 if organiser_first else 1]:
            step()
        assert (table.state["pause"], table.state["pauses"]) == ("director", ["organiser", own])
        rulings.resume_all(match_ids=ids)
        assert (table.match.status, table.match.pause, other.match.status) == ("paused", own, "playing")
        rulings.resume(match_id=table.id, why=own)
        assert table.match.status == "playing"

    def test_a_directors_pause_outlasts_a_call(self, called, clock):
        table = called().ready()
        rulings.pause(match_id=table.id, why=Pause.CALL, seconds=300)
        rulings.pause(match_id=table.id)
        assert table.match.resumes_at is None
        clock.advance(3600)
        assert (table.match.status, table.match.pause_reasons) == ("paused", ["director"])

    def test_a_call_outlasts_a_directors_pause_and_is_not_renewed(self, called, clock):
        table = called().ready()
        rulings.pause(match_id=table.id)
        for _ in range(2):
            rulings.pause(match_id=table.id, why=Pause.CALL, seconds=300)
            clock.advance(100)
        rulings.resume(match_id=table.id, why=Pause.DIRECTOR)
        clock.advance(99)
        assert table.match.status == "paused"
        clock.advance(1)
        assert table.match.status == "playing"

    def test_coming_back_lifts_only_the_desertion(self, called, clock):
        table = called(turn_seconds=600).ready()
        for seat in (0, 1):
            connect(table, seat)()
        clock.advance(60)
        rulings.pause(match_id=table.id)
        for seat in (0, 1):
            connect(table, seat)
        assert table.match.pause_reasons == ["director"]

    def test_with_no_reason_named_every_one_is_lifted(self, called):
        table = called().ready()
        for why in (Pause.ORGANISER, Pause.DIRECTOR):
            rulings.pause(match_id=table.id, why=why)
        rulings.resume(match_id=table.id)
        assert (table.match.status, table.match.pause_reasons) == ("playing", [])

    def test_an_outage_lengthens_a_timed_pause(self, called, clock):
        table = called().ready()
        rulings.pause(match_id=table.id, why=Pause.CALL, seconds=300)
        uptime.beat()
        clock.advance(3600)
        assert (table.match.resumes_at - clock.now).total_seconds() == 300


class TestReplacedResults:
    @pytest.fixture
    def table(self, called, clock):
        table = called("hypergammon").ready().play_out()
        clock.advance()
        return table

    def told(self, table, api):
        """The result, which the table and the record must agree on."""
        fields = "winner", "outcome", "ending", "overruled", "annulled", "original"
        answers = [api().get(f"/api/v1/matches/{table.id}/{path}").json() for path in ("", "record/")]
        state, record = ({field: answer[field] for field in fields} for answer in answers)
        last = [frame["action"] for frame in records.frames(table.match) if frame["action"]["kind"] == "end"][
            -1
        ]
        assert state == record
        assert (last["seat"], last["text"]) == (state["winner"], state["ending"])
        return state

    def test_an_overruled_result_stands_until_it_is_corrected_back(self, table, api):
        played, log, game = self.told(table, api), table.log, table.game
        rulings.overrule(match_id=table.id, winner=1 - played["winner"], text=verbatim("Outside help."))
        assert self.told(table, api) == {
            "winner": 1 - played["winner"],
            "outcome": "ruling",
            "ending": "Outside help.",
            "overruled": True,
            "annulled": False,
            "original": {"winner": played["winner"], "outcome": "played", "ending": played["ending"]},
        }
        rulings.overrule(match_id=table.id, winner=None, text=verbatim("Both had help."))
        assert self.told(table, api)["original"]["winner"] == played["winner"]
        rulings.overrule(match_id=table.id, winner=played["winner"], text=verbatim("Neither had."))
        assert self.told(table, api) == played
        assert (table.log[: len(log)], table.game) == (log, game)

    def test_it_is_not_announced_again_and_a_repeat_does_nothing(self, table, clock):
        heard = []

        def listen(match_id, **_):
            heard.append(match_id)

        signals.match_ended.connect(listen)
        version, loser = table.match.version, 1 - table.match.winner
        for winner in (1 - loser, loser, loser):
            rulings.overrule(match_id=table.id, winner=winner, text=verbatim("Corrected."))
            clock.advance(10)
        assert (heard, table.match.version) == ([], version + 1)

    def test_an_annulled_match_has_no_winner_and_can_be_restored(self, table, api):
        played = self.told(table, api)
        rulings.annul(match_id=table.id, text=verbatim("Its pairing is void."))
        told = self.told(table, api)
        assert (told["winner"], told["annulled"], told["overruled"]) == (None, True, False)
        rulings.overrule(match_id=table.id, winner=played["winner"], text=verbatim("It counts after all."))
        assert self.told(table, api) == played

    def test_a_restart_forgets_the_ruling(self, table):
        rulings.overrule(match_id=table.id, winner=None, text=verbatim("Both had help."))
        rulings.restart(match_id=table.id, text=verbatim("Again."))
        assert (table.match.original, table.match.ending) == (None, "")

    def test_a_match_in_play_cannot_be_overruled(self, called):
        with pytest.raises(Conflict, match="finished"):
            rulings.overrule(match_id=called().id, winner=0, text=verbatim("Too soon."))


class TestManyTables:
    def wanted(self, users, **player):
        players = tuple(tables.Occupant(user.username, user.pk, **player) for user in users)
        rules = tables.checked_rules("standard", {}, 3)
        return tables.NewMatch(title="Round 1", link="/", rules=rules, players=players)

    def test_they_open_in_a_few_queries_and_end_together(self, white, black, django_assert_max_num_queries):
        with django_assert_max_num_queries(6):
            made = tables.call_matches([self.wanted([white, black]), self.wanted([black, white])] * 10)
        assert [match.white_id for match in made] == [white.pk, black.pk] * 10
        assert len({match.seed for match in made}) == 20
        rulings.decide(match_id=made[0].pk, winner=1, text=verbatim("Awarded."))
        rulings.annul_all(match_ids=[match.pk for match in made[1:]], text=verbatim("Cancelled."))
        assert [match.ending for match in Match.objects.order_by("pk")] == ["Awarded."] + ["Cancelled."] * 19
        assert [entry.kind for entry in made[-1].actions.all()] == ["commit", "end", "reveal"]

    @pytest.mark.parametrize(("may_interrupt", "status"), [(True, "called"), (False, "playing")])
    def test_only_a_player_who_agreed_is_interrupted(
        self, casual, white, black, django_capture_on_commit_callbacks, may_interrupt, status
    ):
        own = casual()
        with django_capture_on_commit_callbacks(execute=True):
            tables.call_matches([self.wanted([white, black], may_interrupt=may_interrupt)])
        assert own.match.status == status


def test_a_ruling_and_a_note_are_stored_as_kinds_and_read_as_text(called, api):
    table, statement = called(), Statement("match.reconnected", {"player": "{white}"})
    rulings.note_all(match_ids=[table.id], text=statement)
    rulings.decide(match_id=table.id, winner=0, text=statement)
    match = table.match
    stored = [
        match.stored_ending,
        match.remarks.get().statement,
        match.actions.get(kind="end").data["statement"],
    ]
    assert stored == [statement.to_json()] * 3
    [remark] = api().get(f"/api/v1/matches/{table.id}/chat/").json()
    assert [remark["text"], table.state["ending"], table.log[-2]["text"]] == ["{white} is back."] * 3
