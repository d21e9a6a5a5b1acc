"""The drill's own checks can fail."""

import pytest

from tools.drill.drill import Witness, differences

ROLL = {"number": 1, "kind": "roll", "seat": 0, "dice": [3, 1]}
PLAY = {"number": 2, "kind": "play", "seat": 0, "steps": [[8, 5, 0], [6, 5, 0]]}


@pytest.mark.parametrize(
    ("log", "found"),
    [
        ([ROLL, PLAY], []),
        ([ROLL | {"dice": [6, 6]}, PLAY], ["is stored otherwise."]),
        ([ROLL], ["lost or doubled."]),
        ([ROLL, PLAY, PLAY | {"number": 3}], ["lost or doubled."]),
    ],
)
def test_a_changed_roll_and_a_lost_or_doubled_play_are_found(log, found):
    player = Witness([], 1, "token")
    player.saw([ROLL])
    player.acknowledged[2] = {"type": "play", "steps": [[8, 5], [6, 5]]}
    assert all(fault.endswith(end) for fault, end in zip(differences(player, log), found, strict=True))
