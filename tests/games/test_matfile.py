import json
import random
import re
import subprocess
from contextlib import suppress

import pytest

from games.engine import Kind, Rules, get_variant, replay
from games.engine.ids import gnubg_id, xgid
from games.matfile import MAX_BYTES, MatError, read_mat, write_mat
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
