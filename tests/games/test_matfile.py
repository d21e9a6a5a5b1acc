import json
import random
import re
import subprocess
from contextlib import suppress

import pytest

from games.engine import Action, Kind, Rules, get_variant, replay
from games.engine.ids import gnubg_id, xgid
from games.matfile import MAX_BYTES, MatError, StatedResult, read_mat, write_mat
from tests.support import case_path, program
from tests.support.play import random_match

NAMES = ("Left", "Right")
SHORT = """\
 3 point match

 Game 1
 Zoë : 0                        Right : 0
  1) 31: 8/5 6/5                 64: 24/18 13/9
  2) 61: 13/7* 8/7               66: Cannot Move
  3)  Doubles => 2                Drops
      Wins 1 point

 Game 2
 Zoë : 1                        Right : 0
  1)                             52: 13/8 13/11
  2) 44: 24/16(2)                ????
      Wins 2 points and the match
"""


def games_of(data):
    return [list(game) for game in read_mat(data).games]


def exported(seed, length=5, variant="standard"):
    rules = Rules(get_variant(variant), length)
    actions = [action for _, action, _ in random_match(rules, seed)]
    return write_mat(rules, NAMES, actions), replay(rules, actions), actions


def gnubg(*commands):
    done = subprocess.run(
        [program("gnubg", "/usr/games/gnubg"), "-t", "-q", "-r"],
        input="\n".join([*commands, ""]),
        capture_output=True,
        text=True,
        timeout=120,
    )
    return done.stdout + done.stderr


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_every_outside_transcript(line_end):
    expected = json.loads(case_path("mat/expected.json").read_text())
    assert expected
    for name, match in expected.items():
        record = read_mat(re.sub(rb"\r?\n", line_end, case_path(f"mat/{name}").read_bytes()))
        assert {"length": record.length, "games": [list(game) for game in record.games]} == match, name


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    record = read_mat(SHORT.encode(encoding))
    assert (record.names, record.winner) == (("Zoë", "Right"), 0)


@pytest.mark.parametrize(
    ("written", "instead"),
    [
        ("\n", "\r\n"),
        ("\n", "  \n\n"),
        ("31: 8/5 6/5     ", "13: 6/5 8/5     "),
        ("13/7* 8/7", "13/7 8/7 "),
        ("Cannot Move", ""),
        ("24/16(2)   ", "24/20(2) 20/16(2)"),
        ("8/7               66", "8/7\t66"),
        ("8/7               66", "8/766"),
        ("Wins 1 point", "Wins 4016 point"),
        ("????", "Losses 2 point"),
        ("????", "00: ????"),
        ("????", "Resigned Match"),
        ("????", "Resign"),
        ("????", "\n  3) Resign"),
        ("????", "64: 24/18"),
        ("44: 24/16(2)                ????", "64: 24/18 13/9     21: 11/8\n  3) 21: 11/8"),
        ("=> 2", "==> 2"),
        ("????\n      Wins 2 points and the match", " 2)  Wins 2 points and the match     Losses 2 point"),
    ],
)
def test_dialects(written, instead):
    assert written in SHORT
    assert games_of(SHORT.replace(written, instead).encode()) == [[0, 1], [0, 2]]


def test_a_money_session_has_no_winner():
    record = read_mat(SHORT.replace("3 point", "0 point").replace(" and the match", "").encode())
    assert (record.length, record.games, record.winner) == (0, [(0, 1), (0, 2)], None)


@pytest.mark.parametrize(
    ("written", "instead", "message"),
    [
        ("8/5 6/5", "8/4 6/5", "Game 1, line 5: .*not a legal play"),
        ("13/8 13/11", "13/8 thirteen", "Game 2, line 12: .*Cannot read the move 'thirteen'"),
        ("52: 13/8", "72: 13/8", "Game 2, line 12: .*from 1 to 6"),
        ("31: 8/5 6/5", "31:        ", "Game 1, line 5: .*the roll can be played"),
        ("Drops", "Beavers", "Game 1, line 7: .*Beavers"),
        ("Wins 1 point", "Wins 1 point, 2 €", "Game 1, line 8: .*Cannot read this"),
        ("Zoë : 1 ", "Zoë : 2 ", "Game 2, line 11: .*given as 2-0, but the play of Game 1 leaves it at 1-0"),
        ("Game 2", "Game 3", "Game 2 is missing"),
        ("Zoë : 1                        Right : 0", "Right : 0  Zoë : 1", "changed columns"),
        ("????", "64: 24/17", "Game 2, line 13: .*not a legal play"),
        ("13/8 13/11", "13/8", "Game 2, line 12: .*not a legal play"),
        ("Drops\n      Wins 1 point", "Drops\n  Losses 1 point     Wins 1 point", "names the other"),
        ("????\n      Wins 2 points and the match", "Resign", "Game 2, line 13: .*says who"),
        ("3 point match", "", "not a .mat transcript"),
        ("3 point", "300 point", "1 to 99"),
    ],
)
def test_a_refusal_names_game_line_and_cause(written, instead, message):
    with pytest.raises(MatError, match=message):
        read_mat(SHORT.replace(written, instead).encode())


@pytest.mark.parametrize(
    "data", [b"", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), b" " * (MAX_BYTES + 1)], ids=len
)
def test_other_files_are_refused(data):
    with pytest.raises(MatError, match=r"not a \.mat transcript|at most 512 KB"):
        read_mat(data)


@pytest.mark.parametrize(
    ("variant", "length"), [("standard", 5), ("standard", 0), ("nackgammon", 3), ("hypergammon", 7)]
)
def test_export_then_import_gives_the_same_match(variant, length):
    for seed in range(8):
        data, match, actions = exported(seed, length, variant)
        record = read_mat(data)
        assert (record.names, record.length, record.rules.variant.key) == (NAMES, length, variant)
        assert [game[:2] for game in record.match.games] == [game[:2] for game in match.games]
        kinds = (Kind.PLAY, Kind.DOUBLE, Kind.TAKE, Kind.DROP)
        moves = [
            [(a.kind, a.seat, a.steps) for a in log if a.kind in kinds] for log in (actions, record.actions)
        ]
        assert moves[0] == moves[1]


@pytest.mark.parametrize(
    "name",
    [
        "resigned-match",
        "zero-zero-roll",
        "resigned-mid-play",
        "last-roll-repeated",
        "row-number-repeated",
        "long-arrow",
        "resign-in-a-cell",
    ],
)
def test_what_real_files_show(name):
    expected = json.loads(case_path("misread/expected.json").read_text())[f"{name}.mat"]
    record = read_mat(case_path(f"misread/{name}.mat").read_bytes())
    assert {"winner": record.winner, "games": [list(game) for game in record.games]} == expected


def test_a_score_line_that_contradicts_the_play_is_refused():
    with pytest.raises(MatError, match=r"Game 1, line 24: The play shows one player winning"):
        read_mat(case_path("misread/score-line-contradicts-play.mat").read_bytes())


def test_a_last_wins_line_in_the_losers_column_is_refused():
    first_game = SHORT.partition("\n\n Game 2")[0] + "\n"
    assert games_of(first_game.encode()) == [[0, 1]]
    with pytest.raises(MatError, match=r"Game 1, line 8: .*names the other"):
        read_mat(first_game.replace("Wins", " " * 30 + "Wins").encode())


@pytest.mark.parametrize(
    ("name", "encoding"), [("Gülşen Işık", "cp1254"), ("Přemysl Řezáč", "cp1250"), ("José Muñoz", "cp1252")]
)
def test_the_moves_do_not_drown_the_names_in_the_guess_of_an_encoding(name, encoding):
    data = exported(1, 1)[0].decode().replace("Left", name).encode(encoding)
    assert read_mat(data).names == (name, "Right")


def test_a_game_that_is_left_out_is_noticed_even_when_the_rest_are_renumbered():
    head, first, _, third, *_ = re.split(rb" Game \d+", exported(1, 25)[0])
    with pytest.raises(MatError, match="a game is missing"):
        read_mat(head + b" Game 1" + first + b" Game 2" + third)


def test_a_money_session_may_be_scored_by_the_jacoby_rule():
    game = gammon()[0].decode()
    rows = game.partition(" Game 1\n")[2].partition("\n")[2]
    score = (1, 0) if read_mat(game.encode()).games[0].winner == 0 else (0, 1)
    session = f"{game}\n Game 2\n Left : {score[0]}    Right : {score[1]}\n{rows}"
    assert len(read_mat(session.encode()).games) == 2


def test_wherever_a_file_is_cut_it_is_called_cut_off_or_incomplete():
    whole = SHORT.replace("Zoë", "Zoe").replace(" and the match", "").rstrip().encode()
    outcomes = set()
    for end in range(whole.index(b"Game"), len(whole) - 1):
        try:
            record = read_mat(whole[:end])
            assert (record.complete, record.winner) == (False, None), whole[:end]
            outcomes.add("incomplete")
        except MatError as error:
            assert "cut off" in str(error), whole[:end]
            outcomes.add("refused")
    assert outcomes == {"incomplete", "refused"} and read_mat(whole).complete


def gammon():
    """A single game, won with a gammon or more by bearing off."""
    games = (exported(seed, 0) for seed in range(100))
    return next(made for made in games if made[1].games[0].level > 1 and made[2][-1].kind is Kind.PLAY)


def test_a_single_games_gammon_counts_in_full_here_and_in_gnubg(tmp_path):
    data, match, actions = gammon()
    record = read_mat(data)
    assert (record.match.games, record.actions[-1], record.complete) == (match.games, actions[-1], True)
    (tmp_path / "gammon.mat").write_bytes(data)
    output = gnubg("set jacoby on", f"import mat {tmp_path}/gammon.mat", "show score")
    assert "Left {}, Right {}".format(*match.score) in output


def decided_off_the_board(length):
    """Each file with its winner and the score as played: forfeited, awarded, overruled and annulled."""
    _, played, actions = exported(4, length)
    stops = {
        0,
        1,
        9,
        *(n + 1 for n, action in enumerate(actions[:-1]) if action.kind in (Kind.DOUBLE, Kind.DROP)),
    }
    for stop in sorted(stops):
        score = replay(played.rules, actions[:stop]).score
        yield write_mat(played.rules, NAMES, [*actions[:stop], Action(Kind.FORFEIT, 0)]), 1, score
        yield write_mat(played.rules, NAMES, actions[:stop], result=StatedResult(0, 'A "ruling".')), 0, score
    for winner in (0, 1, None) if length else (1 - played.winner, None):
        yield (
            write_mat(played.rules, NAMES, actions, result=StatedResult(winner, "A ruling.")),
            winner,
            played.score,
        )


@pytest.mark.parametrize("length", [0, 7])
def test_a_result_from_off_the_board_is_written_and_read_back(length, tmp_path):
    files = list(decided_off_the_board(length))
    for number, (data, winner, score) in enumerate(files):
        record = read_mat(data)
        assert (record.winner, record.match.score, record.complete) == (winner, score, True), data.decode()
        (tmp_path / f"{number}.mat").write_bytes(data)
    output = gnubg(
        "set confirm new off", *(f"import mat {tmp_path}/{n}.mat\nshow score" for n in range(len(files)))
    )
    assert not re.search("warning|invalid|unrecognised|illegal", output, re.I), output
    assert len(re.findall("^The score", output, re.M)) == len(files)


def test_an_award_is_written_as_sites_write_it_and_does_not_complete_a_file_that_is_cut_off():
    _, played, actions = exported(4, 7)
    data = write_mat(played.rules, NAMES, actions[:9], result=StatedResult(1, "Left did not come back."))
    assert b'[Result "Left did not come back."]' in data and data.endswith(b"Wins 7 points and the match\n")
    record = read_mat(data[: data.rindex(b" Wins")])
    assert (record.complete, record.winner) == (False, None)


def test_mutated_transcripts_never_crash():
    rng, original, refused = random.Random(1), exported(3, 1)[0], 0
    for _ in range(400):
        data = bytearray(rng.choice([original, SHORT.encode()]))
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 1, 40])] = rng.choices(
            b"0123456789/*:() \n\t\0\xffWinsGame", k=rng.randrange(3)
        )
        refused += 1
        with suppress(MatError):
            read_mat(bytes(data))
            refused -= 1
    assert 100 < refused < 400


def test_gnubg_imports_our_exports_with_the_same_score(tmp_path):
    commands, scores = [], []
    for seed in range(12):
        data, match, _ = exported(seed, 7, "nackgammon" if seed == 11 else "standard")
        (tmp_path / f"{seed}.mat").write_bytes(data)
        commands += [f"import mat {tmp_path}/{seed}.mat", "show score"]
        scores.append(match.score)
    output = gnubg("set confirm new off", *commands)
    assert not re.search("warning|invalid|unrecognised|illegal", output, re.I), output
    found = re.findall(r"^The score \(after \d+ games?\) is: Left (\d+), Right (\d+)", output, re.M)
    assert [tuple(map(int, score)) for score in found] == scores


def test_gnubg_reads_both_of_our_ids_as_the_same_position():
    turns = [before for before, _, _ in random_match(Rules(get_variant("standard"), 9), 2) if before.dice]
    # An XGID always has the mover at the bottom, which is GNU Backgammon's player 1.
    sample = [match for match in turns if match.turn == 1][::15]
    assert {match.cube for match in sample} > {1}
    for write in (lambda match: f"set gnubgid {gnubg_id(match)}", lambda match: f"set xgid {xgid(match)}"):
        output = gnubg("set display off", *(f"{write(match)}\nshow gnubgid" for match in sample))
        shown = re.findall(r"Position ID *: (\S+)\n.*?Match ID *: (\S+)", output)
        assert {":".join(ids) for ids in shown} >= {gnubg_id(match) for match in sample}
