from collections.abc import Sequence

from .base import count_of, rounds_to_one
from .knockout import Bracket, Feed, Knockout, Node, Side, State, byes_in, play_round

#: Bottom-bracket slots from here up hold the play-offs that follow a double forfeit in the top bracket.
PLAY_OFF_SLOTS = 10_000


def drop_mask(wave: int, slots: int) -> int:
    """The mask that the losers of top round ``wave`` XOR their slot with as they drop.

    Two players can meet again only once the bottom bracket has merged the leading bits in which their
    masks differ. Counting with the bits reversed makes neighbouring waves differ in the very first one.
    """
    width = slots.bit_length() - 1
    return int(f"{wave - 1:016b}"[::-1], 2) >> (16 - width)


class DoubleElimination(Knockout):
    key = "double-elimination"
    name = "Double elimination"
    summary = "A first loss drops you to the bottom bracket; a second puts you out."
    point_parts = ("top bracket", "bottom bracket", "finals")
    points_example = "3/2/3"

    def play(
        self,
        bracket: Bracket,
        draw: Sequence[int | None],
        points: tuple[int, ...],
        *,
        third_place: bool = False,
    ) -> None:
        top_points, bottom_points, final_points = points
        rounds = rounds_to_one(len(draw))

        def bottom_round(number: int, feeds: list[Feed]) -> list[Feed]:
            nodes = play_round(bracket, Side.BOTTOM, number, feeds, bottom_points)
            for node in nodes:
                bracket.knock_out(bracket.meetings[node], 2 * number)
            return [bracket.winner_of(node) for node in nodes]

        top: list[Feed] = [(entrant, None, False) for entrant in draw]
        bottom: list[Feed] = []
        for wave in range(1, rounds + 1):
            nodes = play_round(bracket, Side.TOP, wave, top, top_points)
            top = [bracket.winner_of(node) for node in nodes]
            landing = max(1, 2 * wave - 2)
            if wave > 1:
                bottom = bottom_round(landing - 1, bottom)
            drops = [self._drop(bracket, node, landing, bottom_points) for node in nodes]
            if wave == 1:
                bottom = drops
            else:
                mask = drop_mask(wave, len(drops))
                feeds = [feed for slot, held in enumerate(bottom) for feed in (drops[slot ^ mask], held)]
                bottom = bottom_round(landing, feeds)
        self._finals(bracket, rounds, top[0], bottom[0], final_points)

    def _drop(self, bracket: Bracket, node: Node, landing: int, points: int) -> Feed:
        """Who drops from a top match. If both lost it, they play off for its one seat below."""
        losers = bracket.meetings[node].losers
        if losers is None or len(losers) < 2:
            return bracket.loser_of(node)
        play_off = Node(Side.BOTTOM, landing, PLAY_OFF_SLOTS + node.slot)
        meeting = bracket.meet(play_off, (losers[0], node, True), (losers[1], node, True), points)
        bracket.knock_out(meeting, 2 * landing)
        return bracket.winner_of(play_off)

    def _finals(self, bracket: Bracket, rounds: int, unbeaten: Feed, challenger: Feed, points: int) -> None:
        node = Node(Side.FINAL, rounds + 1, 0)
        final = bracket.meet(node, unbeaten, challenger, points)
        bracket.knock_out(final, 4 * rounds)
        if final.state is not State.DECIDED or final.first is None or final.winner == final.first:
            return
        # That was the top bracket winner's first loss, so they are not out yet.
        del bracket.exits[final.first]
        second = bracket.meet(
            Node(Side.FINAL, rounds + 2, 0), (final.first, node, True), (final.winner, node, False), points
        )
        bracket.knock_out(second, 4 * rounds + 1)

    def label(self, node: Node, lines: int) -> str:
        rounds = rounds_to_one(lines)
        if node.side is Side.FINAL:
            return "Final" if node.round == rounds + 1 else "Second final"
        if node.slot >= PLAY_OFF_SLOTS:
            return "Bottom play-off"
        last = rounds if node.side is Side.TOP else 2 * rounds - 2
        return f"{node.side.title()} {'final' if node.round == last else f'round {node.round}'}"

    def forecast(self, field: int, rounds: int | None) -> str:
        top = rounds_to_one(field)
        return (
            f"{count_of(top, 'top round')}, {count_of(2 * top - 2, 'bottom round')} and the final, "
            f"{count_of(byes_in(field), 'bye')}, {2 * field - 2} or {2 * field - 1} matches"
        )
