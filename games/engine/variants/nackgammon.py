from ..variant import Variant


class Nackgammon(Variant):
    key = "nackgammon"
    name = "Nackgammon"
    summary = "Ordinary backgammon with four back checkers, for longer, more tangled games."
    layout = {24: 2, 23: 2, 13: 4, 8: 3, 6: 4}
    gammons = uses_cube = True
    rules = ("Two extra checkers start on your 23-point. All else, cube and gammons too, is as usual.",)
