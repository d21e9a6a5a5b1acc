from collections.abc import Sequence

from .base import count_of, rounds_to_one
from .knockout import Bracket, Feed, Knockout, Node, Side, byes_in, play_round


class SingleElimination(Knockout):
    key = "single-elimination"
    name = "Single elimination"
    summary = "Lose once and you are out."
    point_parts = ("early rounds", "final")
    points_example = "3-5"
    options = frozenset({"third_place"})

    def play(
        self,
        bracket: Bracket,
        draw: Sequence[int | None],
        points: tuple[int, ...],
        *,
        third_place: bool = False,
    ) -> None:
        early, final = points
        rounds = rounds_to_one(len(draw))
        feeds: list[Feed] = [(entrant, None, False) for entrant in draw]
        nodes: list[Node] = []
        for number in range(1, rounds):
            nodes = play_round(bracket, Side.TOP, number, feeds, early)
            for node in nodes:
                bracket.knock_out(bracket.meetings[node], number)
            feeds = [bracket.winner_of(node) for node in nodes]
        if third_place and nodes:
            upper, lower = (bracket.loser_of(node) for node in nodes)
            match = bracket.meet(Node(Side.TOP, rounds, 0), upper, lower, early)
            if isinstance(match.winner, int):
                bracket.exits[match.winner] = rounds
        bracket.knock_out(bracket.meet(Node(Side.FINAL, rounds, 0), feeds[0], feeds[1], final), rounds + 1)

    def label(self, node: Node, lines: int) -> str:
        if node.side is Side.FINAL:
            return "Final"
        names = {0: "Third place", 1: "Semi-finals", 2: "Quarter-finals"}
        return names.get(rounds_to_one(lines) - node.round, f"Round {node.round}")

    def forecast(self, field: int, rounds: int | None) -> str:
        return f"{count_of(rounds_to_one(field), 'round')}, {count_of(byes_in(field), 'bye')}"
