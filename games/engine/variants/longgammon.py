from ..variant import Variant


class LongGammon(Variant):
    key = "longgammon"
    name = "LongGammon"
    summary = "Ordinary backgammon with all fifteen checkers starting at the very back."
    layout = {24: 15}
    gammons = uses_cube = True
    rules = ("Every checker starts on your 24-point. All else, cube and gammons too, is as usual.",)
