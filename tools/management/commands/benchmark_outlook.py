import time
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from tourney.formats import Settings, StageState, get_format
from tourney.formats.qualifying import Places
from tourney.formats.stages import StageRecord, Takes
from tourney.outlook.core.pace import REAL_BOARDS
from tourney.outlook.core.planning import unentered
from tourney.outlook.core.simulation import forecast
from tourney.outlook.core.values import Situation

KNOCKOUT = "single-elimination"


def _stage(
    key: str, takes: Takes = Takes.EVERYONE, places: Places | None = None, **settings: Any
) -> StageRecord:
    rules = get_format(key)
    state = StageState(Settings(rules.parse_points("7"), **settings))
    rules = (rules.consolation() if takes is Takes.LOSERS else None) or rules
    return StageRecord(2 if takes else 1, rules, state, takes, 1 if takes else None, places)


def _events(field: int) -> dict[str, list[StageRecord]]:
    return {
        "Single elimination": [_stage(KNOCKOUT)],
        "With a progressive consolation": [_stage(KNOCKOUT), _stage(KNOCKOUT, Takes.LOSERS)],
        "Double elimination": [_stage("double-elimination")],
        "Swiss": [_stage("swiss")],
        "Elimination Swiss": [_stage("elimination-swiss")],
        "Groups of 4, then a knockout": [
            _stage("round-robin", groups=max(field // 4, 1)),
            _stage(KNOCKOUT, Takes.PLACES, Places(1, 2)),
        ],
        "Round robin, 64 a group at most": [_stage("round-robin", groups=-(-field // 64))],
    }


class Command(BaseCommand):
    help = "Measure one forecast of each kind of event, at its start, where it is dearest. Matches are to 7."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "fields", nargs="*", type=int, default=[16, 128, 1024], help="Numbers of players."
        )

    def handle(self, *args: Any, **options: Any) -> None:
        for field in options["fields"]:
            ratings = {number: 1800 - 600 * number / field for number in range(1, field + 1)}
            for name, stages in _events(field).items():
                started = time.process_time()
                found = forecast(Situation(unentered(stages, field), REAL_BOARDS, ratings))
                minutes = " ".join(f"{part:5.0f}" for part in found.minutes_left)
                self.stdout.write(
                    f"{field:5} {name:32} {time.process_time() - started:5.2f} s of CPU "
                    f"{found.trials:5} trials{', exact' if found.exact else '':8} minutes {minutes}"
                )
