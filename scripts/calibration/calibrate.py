#!/usr/bin/env python3
"""Fits the grid's constants to the historical battles, and judges the fit with each battle left out.

The candidates are drawn before any battle is played. So leaving a battle out of the choice among them leaves it out of
the fit altogether. The rosters' stats are not fitted, since stored scenarios read them too.
Build the command first, with `cargo build --release`.
"""

import math
import random
import statistics
from dataclasses import dataclass
from functools import cache
from itertools import islice

import relations
from engine import SCENARIOS, Candidate, summary

BATTLES = [
    "agincourt", "aljubarrota", "arsuf", "bannockburn", "bouvines", "courtrai", "falkirk", "halidon-hill",
    "hattin", "loudoun-hill", "marathon", "morgarten", "patay", "roosebeke", "thermopylae",
]  # fmt: skip

CONSTANTS: dict[str, list[float]] = {
    "morale_die": [6, 8, 12],
    "loss_shock": [3, 4, 6],
    "rout_shock": [2, 3, 5],
    "flank_shock": [4, 5, 6],
    "command_loss_steadiness": [45, 60, 75],
    "leader_steadiness": [4, 6, 8],
    "surprise_steadiness": [6, 8, 12],
    "stakes_factor": [0.1, 0.25],
    "most_pursuit_chance": [0.35, 0.45, 0.55],
    "far_pursuit_blows": [2, 3, 5],
}

CANDIDATES = 200
# So few battles cannot tell the best candidates apart, so the finalists play more.
SCREENING_RUNS = 16
FINALISTS = 8
FITTING_RUNS = 200
JUDGING_RUNS = 2000
USUALLY = 0.5
FITTING_SEED = 1
JUDGING_SEED = 0
# In the fit, losses that are out by a factor of four or more count as much as the wrong winner.
MOST_DOUBLINGS = 2


@dataclass(frozen=True)
class Result:
    """Of one battle under one candidate."""

    win_rate: float
    # For each recorded loss, how many doublings or halvings the median is from the record.
    errors: list[float]
    # The same from the middle of the recorded range, in place of its nearer end.
    strict_errors: list[float]

    def misfit(self) -> float:
        return 1 - self.win_rate + statistics.mean(min(error / MOST_DOUBLINGS, 1) for error in self.errors)


def doublings(median: float, recorded: list[float], men_per_unit: float) -> float:
    """Losses are counted in units, so anything below half a unit is the same."""
    found, least, most = (max(men, men_per_unit / 2) for men in (median, *recorded))
    return max(0, math.log2(least / found), math.log2(found / most))


@cache
def play(battle: str, candidate: Candidate, runs: int, seed: int) -> Result:
    record = summary((SCENARIOS / f"{battle}.toml").read_text(), candidate, runs, seed)["record"]
    scale = record["men_per_unit"]
    errors = [doublings(loss["median"], loss["recorded"], scale) for loss in record["figures"]]
    strict = [doublings(loss["median"], [sum(loss["recorded"]) / 2] * 2, scale) for loss in record["figures"]]
    return Result(record["same_winner"]["rate"], errors, strict)


def draw_candidates() -> list[Candidate]:
    dice = random.Random(FITTING_SEED)

    # Of Python's ways to draw, only `random` is promised to be the same in every version.
    def pick(values: list[float]) -> float:
        return values[int(dice.random() * len(values))]

    return [Candidate(tuple((name, pick(values)) for name, values in CONSTANTS.items())) for _ in range(CANDIDATES)]


def choose(candidates: list[Candidate], battles: list[str]) -> Candidate:
    """The candidate that fits these battles best, of those that keep the relations."""

    def misfit(candidate: Candidate, runs: int) -> float:
        return sum(play(battle, candidate, runs, FITTING_SEED).misfit() for battle in battles)

    screened = sorted(candidates, key=lambda candidate: misfit(candidate, SCREENING_RUNS))
    finalists = islice(filter(relations.hold, screened), FINALISTS)
    return min(finalists, key=lambda candidate: misfit(candidate, FITTING_RUNS))


def report(title: str, candidates: dict[str, Candidate]) -> None:
    print(f"\n{title}")
    results = {battle: play(battle, candidate, JUDGING_RUNS, JUDGING_SEED) for battle, candidate in candidates.items()}
    for battle, result in results.items():
        factors = ", ".join(f"{2**error:.1f}" for error in result.errors)
        print(f"  {battle:13} the real winner wins {result.win_rate:4.0%}; losses out by factors of {factors}")
    errors = [error for result in results.values() for error in result.errors]
    wins = sum(result.win_rate > USUALLY for result in results.values())
    print(f"  The real winner usually wins in {wins} of {len(results)}.")
    print(f"  {sum(error <= 1 for error in errors)} of {len(errors)} median losses are within a factor of two.")
    strict = sum(error <= 1 for result in results.values() for error in result.strict_errors)
    print(f"  {strict} are so of the middle of the recorded range.")


def main() -> None:
    candidates = draw_candidates()
    best = choose(candidates, BATTLES)
    print(f"The best fit: {best}")
    without = {battle: choose(candidates, [other for other in BATTLES if other != battle]) for battle in BATTLES}
    report("Each battle left out of the fit", without)
    report("All battles fitted", dict.fromkeys(BATTLES, best))
    report("As shipped", dict.fromkeys(BATTLES, Candidate(())))


if __name__ == "__main__":
    main()
