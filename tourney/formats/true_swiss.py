from .base import count_of
from .swiss import Scoreboard, Swiss

MAX_ROUNDS = 99


class TrueSwiss(Swiss):
    key = "true-swiss"
    name = "True Swiss"
    summary = "Everybody plays a set number of rounds. Most wins takes it."
    options = Swiss.options | {"rounds", "tie_breaks"}
    last_undefeated_wins = False

    def is_over(self, board: Scoreboard, rounds: int | None) -> bool:
        return board.rounds >= (rounds or 0) or sum(player.active for player in board.players) < 2

    def forecast(self, field: int, rounds: int | None) -> str:
        if rounds is None:
            return f"as many rounds as you set, {self.byes_forecast(field)}"
        rematches = ", with rematches" if rounds > field - 1 + field % 2 else ""
        return f"{count_of(rounds, 'round')}, {self.byes_forecast(field)}{rematches}"
