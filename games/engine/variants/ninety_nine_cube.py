from ..plays import Dice
from ..variant import Badge, State, Variant

HIGHEST_CUBE = 128


class NinetyNineCube(Variant):
    """The state is one flag: whether a double is owed."""

    key = "99-cube"
    name = "99 Cube"
    summary = "A match to 99 in which every double thrown forces the cube to turn."
    initial_state = False
    gammons = True
    may_resign = False
    fixed_length = 99
    rules = (
        "Once either player throws a double, playable or not, the cube is owed. Its owner turns it at "
        "the start of their next turn; a centred cube is turned by whoever is next to throw. "
        "The opponent always takes.",
        "Several doubles before that moment still owe one turn of the cube, and the debt ends with the "
        "game. The cube stops at 128. It is turned even by a player who does not need the points.",
        "There is no other doubling, no dropping, no resigning and no Crawford game. Gammons count.",
    )

    def after_roll(self, state: State, dice: Dice) -> State:
        return bool(state) or dice[0] == dice[1]

    def must_double(self, state: State, cube: int) -> bool:
        return bool(state) and cube < HIGHEST_CUBE

    def after_double(self, state: State) -> State:
        return False

    def badge(self, state: State, cube: int) -> Badge | None:
        return Badge(f"Cube owed: it turns to {cube * 2}", True) if self.must_double(state, cube) else None
