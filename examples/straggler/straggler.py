from games.engine import BAR, Board, Example, HouseRule, Play, Result, State, Variant, Verdict


class Straggler(Variant):
    key = "straggler"
    name = "Straggler"
    summary = "Put two opposing checkers on the bar at once, and you win."
    rules = ("Judged when your play is complete. If nobody does it, the first to bear off wins.",)
    house_rules = {"on_bar": HouseRule("Checkers on the bar", {"2": "two", "3": "three"})}
    examples = (Example("Two blots in reach.", Board.of({8: 2, 6: 13}, {20: 1, 21: 1, 6: 13}), (4, 3)),)

    def judge(self, play: Play, state: State) -> Verdict | None:
        if play.board.theirs[BAR] >= int(self.house["on_bar"]):
            return Verdict(Result.WIN, "filled the bar")
        return super().judge(play, state)
