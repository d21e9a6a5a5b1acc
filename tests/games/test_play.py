import json

import pytest

from barpoint.core.errors import Conflict, Forbidden, Refusal, TooMany
from barpoint.core.statements import verbatim
from games import engine
from games.live import snapshot
from games.services import chat, play, records, rulings, tables
from tests.support.tables import Driver


@pytest.mark.parametrize("variant", engine.all_variants(), ids=lambda variant: variant.key)
def test_every_variant_is_played_out_against_the_computer(variant, white, clock, dice):
    match = tables.open_table(host=white, opponent="computer", level="easy", variant=variant.key)
    table = Driver(match, (white, None)).ready()
    while not table.match.is_finished:
        table.move() if table.game.actor == 0 else clock.advance(5)
    assert table.match.outcome == "played"
    assert table.match.ending.startswith(("white ", "Computer (Easy) "))
    assert table.replays_to_its_state()


@pytest.mark.parametrize(
    ("seat", "kind", "fields", "code"),
    [
        (0, "play", {"steps": [[24, 18], [13, 8]]}, "illegal"),
        (0, "play", {"steps": []}, "illegal"),
        (0, "double", {}, "illegal"),
        (0, "resign", {"level": 9}, "illegal"),
        (1, "play", {"steps": [[8, 5], [6, 5]]}, "out_of_turn"),
        (0, "play", {"steps": [[8, 5], [6, 5]], "version": 1}, "stale"),
        (0, "play", {"steps": [[8, 5], [6, 5]], "version": None}, "malformed"),
        (0, "play", {"steps": "8/5 6/5"}, "malformed"),
        (0, "play", {"steps": [[8, 5], [6, True]]}, "malformed"),
        (0, "roll", {"id": "\0"}, "malformed"),
        (0, "stop", {}, "malformed"),
    ],
)
def test_a_refused_command_changes_nothing(casual, dice, seat, kind, fields, code):
    table = casual()
    before = table.state
    with pytest.raises(Refusal) as refused:
        table.send(seat, kind, **fields)
    assert refused.value.code == code
    assert table.state == before


def test_a_spectator_cannot_act(casual, onlooker):
    with pytest.raises(Forbidden, match="watching"):
        Driver(casual().match, (onlooker,)).send(0, "leave")


def test_a_repeated_command_gets_the_first_answer(casual, dice):
    table = casual()
    command = {"id": "a", "version": table.match.version, "steps": [[8, 5], [6, 5]]}
    number = table.send(0, "play", **command)
    log = table.log
    assert table.send(0, "play", **command) == number
    assert table.log == log


def test_dice_are_thrown_unless_there_is_a_cube_decision(casual, dice):
    single, match = casual(), (dice.append((3, 1)), casual(length=5))[1]
    for table in (single, match):
        table.move()
    assert (single.state["choices"], match.state["choices"]) == (("play",), ("roll", "double"))


def test_a_roll_that_cannot_be_used_is_shown_and_then_passes(casual, dice, clock, settings):
    settings.SHOW_SECONDS = 2
    dice[:] = [(6, 4), (6, 1), (6, 6), (2, 1)]
    table = casual()
    table.send(0, "play", steps=[[24, 18], [13, 9]])
    table.send(1, "play", steps=[[13, 7], [8, 7]])
    assert (table.state["dice"], table.state["actor"]) == ((6, 6), None)
    clock.advance(2)
    assert (table.state["dice"], table.state["actor"]) == ((2, 1), 1)


def test_the_server_turns_and_takes_the_cube_in_99_cube(casual, dice):
    dice[:] = [(3, 1), (2, 2), (6, 5)]
    table = casual(variant="99-cube")
    table.move()
    assert table.state["badge"]["text"] == "Cube owed: it turns to 2"
    table.move()
    assert [(a["kind"], a["by"]) for a in table.log[-3:]] == [
        (k, "server") for k in ("double", "take", "roll")
    ]
    assert table.state["cube"] == {"value": 2, "owner": 1}


def test_the_seed_is_secret_until_the_end_and_then_explains_every_roll(casual, client, api, white):
    table = casual()
    table.move()
    seed = table.match.seed
    pages = [
        f"/matches/{table.id}/{page}" for page in ("", "replay/", "replay/frames/", "dice/", "record.mat")
    ]
    calls = [f"/api/v1/matches/{table.id}/{call}" for call in ("", "record/", "plays/", "chat/")]
    responses = [*map(client.get, pages), *map(api(white).get, calls)]
    assert {response.status_code for response in responses} == {200}
    assert not any(seed.encode() in response.content for response in responses)
    assert seed not in json.dumps(snapshot.state_message(table.match))
    log = records.record(table.play_out().match)["actions"]
    assert (log[0]["commitment"], log[-1]["seed"]) == (engine.dice.commitment(seed), seed)
    rolls = [tuple(action["dice"]) for action in log if action["kind"] == "roll"]
    assert rolls == [engine.dice.roll(seed, ["value-0", "value-1"], number) for number in range(len(rolls))]


def test_a_link_table_is_kept_for_whoever_has_the_link(white, black, onlooker):
    match = tables.open_table(host=white, opponent="link")
    with pytest.raises(Forbidden):
        tables.take_seat(match_id=match.pk, user=onlooker, invite="güess")
    assert tables.take_seat(match_id=match.pk, user=black, invite=match.invite).names == ["white", "black"]
    with pytest.raises(Conflict, match="no open seat"):
        tables.take_seat(match_id=match.pk, user=onlooker, invite=match.invite)


def test_a_ranked_table_uses_the_defaults(white):
    with pytest.raises(Refusal, match="defaults"):
        tables.open_table(host=white, ranked=True, timer="quick")


def test_tables_and_computers_per_account_are_limited(white):
    for opponent, allowed in [("computer", 5), ("open", 5)]:
        for _ in range(allowed):
            tables.open_table(host=white, opponent=opponent)
        with pytest.raises(TooMany):
            tables.open_table(host=white, opponent=opponent)


class TestChat:
    def heard(self, table, user):
        return [remark.text for remark in chat.history(match=table.match, user=user)]

    def test_players_see_spectators_only_afterwards(self, casual, white, onlooker):
        table = casual()
        chat.say(match_id=table.id, user=white, text="Hello")
        chat.say(match_id=table.id, user=onlooker, text="Hit it")
        assert self.heard(table, white) == self.heard(table, None) == ["Hello"]
        assert self.heard(table, onlooker) == ["Hello", "Hit it"]
        table.send(0, "leave")
        assert self.heard(table, white) == ["Hello", "Hit it"]

    @pytest.mark.parametrize("text", ["", " ", "x" * 301, None, ["a"], "a\0", "\ud800"], ids=ascii)
    def test_bad_text(self, casual, white, text):
        with pytest.raises(Refusal):
            chat.say(match_id=casual().id, user=white, text=text)

    def test_a_message_that_is_sent_again_is_said_once(self, casual, white):
        table = casual()
        for client_id in ("a", "a", "b", None, None):
            chat.say(match_id=table.id, user=white, text="Ha", client_id=client_id)
        assert self.heard(table, white) == ["Ha"] * 4

    def test_flooding(self, casual, black):
        table = casual()
        version = table.match.version
        with pytest.raises(TooMany):
            for _ in range(11):
                chat.say(match_id=table.id, user=black, text="Hello")
        assert table.match.version == version


class TestRulings:
    def test_a_forfeited_match_is_reinstated_where_it_stood_with_a_new_seed(self, called, dice):
        table = called().ready()
        table.move()
        game, seed = table.game, table.match.seed
        table.send(1, "leave")
        rulings.reinstate(match_id=table.id, text=verbatim("A slip of the finger."))
        assert (table.ready().game, table.match.status) == (game, "playing")
        assert table.match.seed != seed
        assert table.play_out().replays_to_its_state()

    def test_resuming_from_a_turn_keeps_the_log_and_throws_afresh(self, called, dice):
        table = called().ready()
        table.move()
        board, disputed = table.game.board, table.move()
        log = table.play_out().log
        dice.append((6, 6))
        rulings.resume_from(match_id=table.id, action_number=disputed, text=verbatim("Play it again."))
        assert (table.ready().game.board, table.game.dice) == (board, (6, 6))
        assert table.log[: len(log)] == log
        frames = records.frames(table.match)
        assert frames[disputed - 1]["taken_back"] and not frames[disputed - 3]["taken_back"]
        assert table.play_out().replays_to_its_state()

    def test_a_restart_begins_at_nil_all(self, called, dice):
        table = called().ready().play_out()
        rulings.restart(match_id=table.id, text=verbatim("Again."))
        assert (table.game.score, table.match.status, table.match.winner) == ((0, 0), "called", None)


def test_a_refused_step_is_explained(casual, dice):
    text = play.explain(match_id=casual(variant="last-man-moves").id, node=0, source=8, target=5)
    assert "Last Man Moves" in text
