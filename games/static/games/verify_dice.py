"""Checks a Barpoint match's dice. Usage: python verify_dice.py RECORD.json"""

import hashlib
import hmac
import json
import sys
from pathlib import Path
from typing import Any

Action = dict[str, Any]


def roll(seed: str, values: list[str], number: int) -> list[int]:
    faces: list[int] = []
    block = 0
    while len(faces) < 2:
        digest = hmac.digest(seed.encode(), f"{values[0]}:{values[1]}:{number}:{block}".encode(), "sha256")
        faces += [byte % 6 + 1 for byte in digest if byte < 252]
        block += 1
    return faces[:2]


def check_rolls(actions: list[Action]) -> tuple[int, list[str]]:
    """Returns how many rolls came from their seeds, and what could not be checked."""
    checked, commitment, values = 0, "", ["", ""]
    rolls: list[Action] = []
    gaps = []
    for action in actions:
        if action["kind"] == "commit":
            if rolls:
                sys.exit("A seed was replaced without being revealed.")
            commitment, values = action["commitment"], ["", ""]
        elif action["kind"] == "ready" and not rolls:
            values[action["seat"]] = action["value"]
        elif action["kind"] == "roll":
            if not commitment:
                sys.exit("This match has no seed: it was played elsewhere, or its record has been altered.")
            rolls.append(action)
        elif action["kind"] == "reveal":
            if hashlib.sha256(action["seed"].encode()).hexdigest() != commitment:
                sys.exit("The seed does not have the fingerprint that was published.")
            for number, each in enumerate(rolls):
                if each["dice"] != (expected := roll(action["seed"], values, number)):
                    sys.exit(f"Action {each['number']} rolled {each['dice']}, but the seed gives {expected}.")
            checked, rolls = checked + len(rolls), []
        elif action["kind"] == "seed-lost" and rolls:
            gaps.append(
                f"The rolls of actions {rolls[0]['number']} to {rolls[-1]['number']} cannot be checked: "
                "the site moved to another machine without their seed."
            )
            rolls = []
    if rolls:
        gaps.append(f"{len(rolls)} rolls have no revealed seed yet.")
    return checked, gaps


def uses(play: Action, rolled: list[int]) -> bool:
    """Each step takes one die. Only a step that bears off, to point 0, may take a larger one."""
    left = sorted(rolled * 2 if len(set(rolled)) == 1 else rolled)
    if sorted(play["dice"]) != sorted(rolled):
        return False
    for source, target, _ in sorted(play["steps"], key=lambda step: step[1] == 0):
        fitting = [die for die in left if die == source - target or (target == 0 and die > source)]
        if not fitting:
            return False
        left.remove(fitting[0])
    return True


def check_plays(actions: list[Action]) -> None:
    rolled: list[int] = []
    rolled_after = {0: rolled}
    for action in actions:
        if action["kind"] == "roll":
            rolled = action["dice"]
        elif action["kind"] == "rewind":
            rolled = rolled_after[action["to"]]
        elif action["kind"] == "play":
            if not uses(action, rolled):
                sys.exit(f"The play of action {action['number']} does not use the dice that were rolled.")
            rolled = []
        rolled_after[action["number"]] = rolled


if len(sys.argv) != 2:
    sys.exit(__doc__)
try:
    log = json.loads(Path(sys.argv[1]).read_bytes())["actions"]
    matching, unchecked = check_rolls(log)
    check_plays(log)
except OSError as error:
    sys.exit(f"{sys.argv[1]} cannot be read: {error.strerror}.")
except (ValueError, LookupError, TypeError, AttributeError):
    sys.exit(f'{sys.argv[1]} is not the record of a match. Get that with "Download JSON", under its replay.')
if unchecked:
    sys.exit("\n".join([*unchecked, f"The other {matching} rolls match."] if matching else unchecked))
print(f"All {matching} rolls match.")
