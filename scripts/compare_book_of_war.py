#!/usr/bin/env python3
"""Compares our scores for Book of War with its own simulator's, and prints the figures of docs/mechanics.md.

That game's data are not ours to ship. Give a folder with `book-of-war.toml`, its rules as formulas for one `block`
on each of the sides `a` and `b`; `book-of-war-units.csv`, its roster; and `book-of-war-wins.csv`, with a row and a
column for each type to compare.
"""

import csv
import io
import itertools
import os
import statistics
import subprocess
import sys
from pathlib import Path

COMMAND = os.environ.get("BATTLESIM", str(Path(__file__).resolve().parents[1] / "target/release/battlesim"))

BUDGETS = range(50, 100)
DISTANCES = range(25, 50)
RUNS = "24"


def table(text: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(text)))


def score(scenario: Path, pair: tuple[str, str], costs: dict[str, int]) -> float:
    """The first type's share of the wins, over every budget, with a draw as half."""
    lines = ["sides.a.groups.block.models,sides.b.groups.block.models,sides.b.groups.block.at"]
    for budget, distance in zip(BUDGETS, itertools.cycle(DISTANCES)):
        first, second = (max(1, round(budget / costs[unit])) for unit in pair)
        lines.append(f'{first},{second},"[0, {distance}]"')
    words = [COMMAND, "sweep", str(scenario), "--design", "-", "--runs", RUNS, "--out", "-"]
    for side, unit in zip("ab", pair, strict=True):
        words += ["--set", f"sides.{side}.groups.block.unit={unit}"]
    rows = subprocess.run(words, input="\n".join(lines), capture_output=True, text=True, check=True).stdout
    return statistics.mean({"a": 1.0, "b": 0.0}.get(row["winner"], 0.5) for row in table(rows))


def main() -> None:
    if len(sys.argv[1:]) != 1:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    costs = {row["name"]: int(row["cost"]) for row in table((folder / "book-of-war-units.csv").read_text())}
    wins = {row["unit"]: row for row in table((folder / "book-of-war-wins.csv").read_text())}
    ours: list[float] = []
    theirs: list[float] = []
    for first, second in itertools.combinations(wins, 2):
        found = score(folder / "book-of-war.toml", (first, second), costs)
        ours += [found, 1 - found]
        theirs += [float(wins[first][second]), float(wins[second][first])]
    error = statistics.mean(abs(one - other) for one, other in zip(ours, theirs, strict=True))
    print(f"{len(wins)} types: correlation {statistics.correlation(ours, theirs):.3f}, mean error {error:.1%}")


if __name__ == "__main__":
    main()
