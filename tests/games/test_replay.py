from dataclasses import replace

import pytest

from barpoint.core.statements import verbatim
from games import matfile
from games.engine import Action, Kind, Rules, get_variant
from games.services import records, rulings

OPENING = [Action(Kind.ROLL, None, (3, 1)), Action(Kind.PLAY, 0, steps=((8, 5), (6, 5)))]
RULES = Rules(get_variant("standard"), 3)


def stored(*actions, **options):
    """Seat 0 wins a game doubled to 2, which makes the next the Crawford game; then `actions`."""
    doubled = [Action(Kind.DOUBLE, 1), Action(Kind.TAKE, 0), Action(Kind.RESIGN, 1), Action(Kind.ACCEPT, 0)]
    transcript = matfile.read_mat(matfile.write_mat(RULES, ["nick", "name"], [*OPENING, *doubled]))
    transcript = replace(transcript, actions=[*OPENING, *doubled, *actions])
    return records.store_transcript(transcript=transcript, title="Final", link="/", **options)


def shown(frame):
    position = frame["position"]
    return frame["action"]["kind"], frame["game"], position["cube"]["value"], position["crawford"]


def test_each_frame_shows_the_cube_board_and_number_of_its_own_game(db):
    frames = records.frames(stored(Action(Kind.ROLL, None, (2, 2)), *OPENING, Action(Kind.FORFEIT, 0)))
    assert [shown(frame) for frame in frames[5:]] == [
        ("accept", 1, 2, False),
        ("game", 1, 2, False),
        ("roll", 2, 1, True),
        ("roll", 2, 1, True),
        ("play", 2, 1, True),
        ("forfeit", 2, 1, True),
        ("end", 2, 1, True),
    ]
    assert frames[7]["position"]["board"] == frames[0]["position"]["board"]


def test_a_transcript_can_be_given_its_players_real_names(db):
    match = stored(Action(Kind.FORFEIT, 1), names=("Ann Lee", "Bo Chan"))
    assert (match.names, match.ending) == (["Ann Lee", "Bo Chan"], "Bo Chan conceded the match.")
    assert records.frames(match)[6]["action"]["text"] == "Bo Chan resigned a single game."


@pytest.mark.usefixtures("dice")
class TestExportedResults:
    def read_back(self, table):
        return matfile.read_mat(records.export(table.match, "mat").content)

    def test_a_match_in_play_has_none_and_a_forfeit_has_its_winner(self, called):
        table = called(length=5).ready()
        table.move()
        assert self.read_back(table).winner is None
        table.send(0, "leave")
        assert self.read_back(table).winner == 1
        assert b"white left the match." in records.export(table.match).content

    @pytest.mark.parametrize("winner", [0, 1, None])
    def test_an_awarded_match(self, called, winner):
        table = called(length=5).ready()
        table.move()
        rulings.decide(match_id=table.id, winner=winner, text=verbatim("Outside help."))
        assert self.read_back(table).winner == winner

    def test_an_overruled_match_stays_overruled_when_its_file_is_stored_again(self, called):
        table = called("hypergammon").ready().play_out()
        played = table.match.winner
        rulings.overrule(match_id=table.id, winner=1 - played, text=verbatim("Outside help."))
        again = records.store_transcript(transcript=self.read_back(table), title="Final", link="/")
        assert (again.winner, again.is_overruled, again.original["winner"]) == (1 - played, True, played)
        rulings.annul(match_id=table.id, text=verbatim("Void."))
        assert self.read_back(table).winner is None
