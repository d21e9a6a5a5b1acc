"""Events of ordinary full names, some of them nearly alike, played part of the way through the API."""

import random

from tourney.roster import MAX_NAME_LENGTH

FIRST_NAMES = (
    "Christopher Alexandra Mohammed Siobhán Jean-Baptiste Margaret Li Oluwaseun Konstantinos Anna Tom Priya"
)
SURNAMES = (
    "Johnson Johnston Papadopoulos O'Sullivan Featherstonehaugh Wu Rodríguez-García Nakamura Roth Obi Lind"
)


def full_names(count):
    johnson, johnston, *others = (f"{a} {b}" for a in FIRST_NAMES.split() for b in SURNAMES.split())
    random.Random(1).shuffle(others)
    return [johnson, johnston, *others][:count]


def played_event(api, players, results, names=full_names, **settings):
    """Returns the address of its page."""
    settings = {
        "name": "Winter Open",
        "venue": "in-person",
        "pacing": "auto",
        "seeding": "as-entered",
    } | settings
    event, coin = f"events/{api.post('events/', **settings)['id']}/", random.Random(2)
    for name in names(players):
        api.post(f"{event}entrants/", name=name)
    api.post(f"{event}start/")
    while results and (ready := [p for p in api.get(f"{event}pairings/") if p["status"] == "ready"]):
        for pairing in ready[:results]:
            seat, scores = coin.randrange(2), [coin.randrange(pairing["points"])] * 2
            scores[seat] = pairing["points"]
            api.post(f"pairings/{pairing['id']}/result/", winner=pairing["entrants"][seat], scores=scores)
            results -= 1
    return f"/{event}"


def longest_names(count):
    """As long as a name may be."""
    middle = "de la Santísima Trinidad Wilhelmina Montgomery Alexandrina"
    return [
        f"{first} {middle[: MAX_NAME_LENGTH - len(first + last) - 3]}a {last}"
        for first, last in map(str.split, full_names(count))
    ]


def longest_title(name):
    """As long as the name of an event or a club may be."""
    rest = "The 12th Greater Manchester and Northamptonshire Open Backgammon Championship Festival Weekend"
    return f"{name}: {rest}"[:100].strip()
