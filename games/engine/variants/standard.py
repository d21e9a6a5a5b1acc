from ..board import Board
from ..variant import Example, Variant


class Standard(Variant):
    key = "standard"
    name = "Backgammon"
    summary = "The ordinary game: bring your checkers home and bear them off first."
    gammons = uses_cube = rated = True
    rules = (
        "Each die carries one checker that many points towards your home; a double is played four times. "
        "Two or more opposing checkers close a point. Landing on a lone one sends it to the bar, "
        "and its owner must bring it back in before moving anything else.",
        "Play as many dice as you can. When either die could be played but not both, play the larger.",
        "With every checker in your home board you may bear off. A die bigger than your highest point "
        "takes a checker from that point. Whoever clears the board first wins.",
        "A win is worth 1. It is a gammon, worth 2, if the loser has borne nothing off, and a backgammon, "
        "worth 3, if the loser is also still on the bar or in the winner's home.",
    )
    examples = (
        Example(
            "On the bar, with the 6 closed: the 3 must enter before anything else moves.",
            Board.of({25: 1, 6: 5, 5: 5, 4: 4}, {13: 5, 8: 3, 6: 5, 5: 2}),
            (6, 3),
        ),
    )
