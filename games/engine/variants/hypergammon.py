from ..variant import Variant


class Hypergammon(Variant):
    key = "hypergammon"
    name = "Hypergammon"
    summary = "Ordinary backgammon with three checkers each: over in a minute."
    layout = {24: 1, 23: 1, 22: 1}
    gammons = uses_cube = True
    rules = ("You have three checkers, on the 24, 23 and 22. All else, cube and gammons too, is as usual.",)
