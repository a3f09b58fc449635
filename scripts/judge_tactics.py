#!/usr/bin/env python3
"""Asks `battlesim tactics` how much better than the grid's default orders it can do, on mirrored armies of all arms.

Build the command first, with `cargo build --release`.
"""

import json
import os
import random
import subprocess
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[1]
COMMAND = os.environ.get("BATTLESIM", str(PROJECT / "target/release/battlesim"))

ARMIES = 8
SEED = 1
# The unit types of each arm, its least and its greatest size, and the chance that an army has it.
ARMS = [
    (["spearman", "pikeman", "man_at_arms"], 20, 45, 1),
    (["peasant", "spearman", "man_at_arms"], 8, 20, 0.4),
    (["knight", "knight", "light_horse"], 5, 14, 1),
    (["light_horse", "horse_archer"], 4, 10, 0.4),
    (["longbowman", "crossbowman"], 6, 20, 1),
]


def mirrored_armies(dice: random.Random) -> tuple[str, str]:
    """In words, and as a scenario."""

    def between(least: int, most: int) -> int:
        return least + int(dice.random() * (most - least + 1))

    present = [(types, least, most) for types, least, most, chance in ARMS if dice.random() < chance]
    groups = [(types[between(0, len(types) - 1)], between(least, most)) for types, least, most in present]
    lines = ['rules = "dma"', "edition = 2", 'roster = "rosters/medieval.toml"']
    lines.append(f"field = {{ width = {between(26, 44)}, length = {between(24, 40)} }}")
    for side in ("red", "blue"):
        for index, (unit, count) in enumerate(groups):
            lines.append(f'sides.{side}.groups.{unit}_{index} = {{ unit = "{unit}", count = {count} }}')
    return ", ".join(f"{count} {unit}" for unit, count in groups), "\n".join(lines)


def ask(scenario: str, *words: str) -> Any:
    command = [COMMAND, words[0], "-", *words[1:], "--json"]
    folder = PROJECT / "scenarios"
    return json.loads(subprocess.run(command, input=scenario, cwd=folder, capture_output=True, text=True, check=True).stdout)


def main() -> None:
    dice = random.Random(SEED)
    mirror = ("mirror-dma", (PROJECT / "scenarios/mirror-dma.toml").read_text())
    for name, scenario in [mirror, *(mirrored_armies(dice) for _ in range(ARMIES))]:
        found = ask(scenario, "tactics", "--side", "red")
        against_released = ask(scenario, "run", "--set", "sides.blue.concerted=false")["wins"]["red"]["rate"]
        draws = ask(scenario, "run")["draws"]["rate"]
        print(f"{name}: {draws:.0%} drawn; wins {against_released:.0%} against each for himself")
        print(f"  worth {found['worth']}: {' '.join(found['set'])}", flush=True)


if __name__ == "__main__":
    main()
