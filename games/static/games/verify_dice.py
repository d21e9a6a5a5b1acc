"""Checks a Barpoint match's dice. Usage: python verify_dice.py RECORD.json"""

import hashlib
import hmac
import json
import sys
from pathlib import Path


def roll(seed: str, values: list[str], number: int) -> list[int]:
    faces: list[int] = []
    block = 0
    while len(faces) < 2:
        digest = hmac.digest(seed.encode(), f"{values[0]}:{values[1]}:{number}:{block}".encode(), "sha256")
        faces += [byte % 6 + 1 for byte in digest if byte < 252]
        block += 1
    return faces[:2]


checked, commitment, values = 0, "", ["", ""]
rolls: list[tuple[int, list[int]]] = []
for action in json.loads(Path(sys.argv[1]).read_bytes())["actions"]:
    if action["kind"] == "commit":
        if rolls:
            sys.exit("A seed was replaced without being revealed.")
        commitment, values = action["commitment"], ["", ""]
    elif action["kind"] == "ready" and not rolls:
        values[action["seat"]] = action["value"]
    elif action["kind"] == "roll":
        rolls.append((action["number"], action["dice"]))
    elif action["kind"] == "reveal":
        if hashlib.sha256(action["seed"].encode()).hexdigest() != commitment:
            sys.exit("The seed does not have the fingerprint that was published.")
        for number, (place, dice) in enumerate(rolls):
            if dice != (expected := roll(action["seed"], values, number)):
                sys.exit(f"Action {place} rolled {dice}, but the seed gives {expected}.")
        checked, rolls = checked + len(rolls), []
if rolls:
    sys.exit(f"{len(rolls)} rolls have no revealed seed yet.")
print(f"All {checked} rolls match.")
