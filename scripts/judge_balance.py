#!/usr/bin/env python3
"""Tries `balance` on many games, and the intervals of `price` and `armies` over many seeds. It prints the figures of
docs/armies.md, and exits 1 if one falls short.

Name some of `games`, `planted` and `intervals`, or give none for all.
Build the command first, with `cargo build --release`.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[1]
COMMAND = os.environ.get("BATTLESIM", str(PROJECT / "target/release/battlesim"))
CASES = PROJECT / "tests/cases/armies"

RANDOM_GAMES = range(1, 6)
OTHER_SEED = "1001"
SEEDS = 20
LEAST_COVERAGE = 0.9
BAND = (0.4, 0.6)
# How near a planted cost must come back, and how far any other may move.
NEAR = 0.15
HARDLY = 0.1

# Each arm: its tags, the least and the most of its attack, defence, hits, speed and range, and its other stats.
ARMS = [
    ("foot", (4, 7), (4, 8), (2, 3), (1, 1), (0, 0), ""),
    ("foot", (4, 6), (5, 8), (2, 3), (1, 1), (0, 0), "attack_vs.mounted = 2, braces = 'mounted',"),
    ("foot", (1, 2), (3, 5), (2, 2), (1, 1), (5, 9), "melee_attack = 2,"),
    ("mounted", (6, 9), (5, 12), (3, 4), (3, 4), (0, 0), "charge = 2,"),
    ("large", (8, 10), (8, 13), (6, 9), (1, 2), (0, 0), "damage = 2,"),
]

Trial = tuple[str, bool]


def ask(command: str, game: str, *flags: str) -> Any:
    done = subprocess.run([COMMAND, command, game, *flags, "--json"], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return json.loads(done.stdout) | {"exit": done.returncode}


def overrides(changes: list[str]) -> list[str]:
    return [word for change in changes for word in ("--set", change)]


def pair_scores(armies: Any) -> list[Any]:
    rows = [list(row.values()) for row in armies["factions"].values()]
    return [score for place, row in enumerate(rows) for score in row[place + 1 :]]


def in_words(armies: Any) -> str:
    return ", ".join(f"{score['score']:.0%}" for score in pair_scores(armies))


def random_game(seed: int, folder: Path) -> str:
    """Three factions of four arms each, with costs that are guessed from the stats and are off by up to a third."""
    dice = random.Random(seed)

    # Of Python's ways to draw, only `random` is promised to be the same in every version.
    def between(least: int, most: int) -> int:
        return least + int(dice.random() * (most - least + 1))

    lines = ["rules = 'dma'", f"field = {{ width = {between(24, 34)}, length = {between(20, 28)} }}"]
    for faction in ["north", "east", "south"]:
        lacking = between(1, len(ARMS) - 1)
        for number, (tag, *spans, others) in enumerate(ARMS):
            attack, defence, hits, speed, reach = (between(*span) for span in spans if isinstance(span, tuple))
            guess = (attack * (1 + reach / 2) * defence) ** 0.4 * hits**0.7 * speed**0.2 * 2
            stats = f"attack = {attack}, defence = {defence}, hits = {hits}, speed = {speed}, range = {max(reach, 1)}"
            stats += f", morale = {between(5, 8)}, cost = {round(guess * between(70, 130) / 100)}"
            if number != lacking:
                lines.append(
                    f"units.{faction}_{number} = {{ {others} faction = '{faction}', tags = '{tag}', {stats} }}"
                )
    path = folder / f"random-{seed}.toml"
    path.write_text("\n".join(lines))
    return str(path)


def games() -> Iterator[Trial]:
    """Each game is balanced, and then judged by a search on other dice."""
    with tempfile.TemporaryDirectory() as folder:
        shipped = [("factions", "400"), ("regiments", "200"), ("champions", "250")]
        for game, budget in shipped + [(random_game(seed, Path(folder)), "500") for seed in RANDOM_GAMES]:
            start = time.monotonic()
            found = ask("balance", game, "--budget", budget)
            seconds = time.monotonic() - start
            other = ask("armies", game, "--budget", budget, "--seed", OTHER_SEED, *overrides(found["set"]))
            unwanted = sum(unit["status"] == "unwanted" for unit in other["units"].values())
            is_even = all(BAND[0] <= score["score"] <= BAND[1] for score in pair_scores(other))
            row = [Path(game).stem, in_words(found["before"]), len(found["set"]), in_words(other), unwanted]
            row += [f"{found['battles']:,}", f"{seconds:.0f} s", f"exit {found['exit']}"]
            yield " | ".join(map(str, row)), is_even and unwanted <= 1


def planted() -> Iterator[Trial]:
    """The three factions of `even.toml` are alike, and so even. In `circle.toml` each counters the next."""
    even = str(CASES / "even.toml")
    found = ask("balance", even, "--budget", "600")
    yield f"an even game: {found['set']}", found["balanced"] and not found["set"]
    for unit, cost in [("north_spear", 30), ("east_rider", 48), ("south_bow", 24)]:
        found = ask("balance", even, "--budget", "600", "--set", f"units.{unit}.cost={cost * 2 // 3}")
        others = max(abs(it["new_cost"] / it["cost"] - 1) for name, it in found["units"].items() if name != unit)
        new_cost = found["units"][unit]["new_cost"]
        text = f"{unit} at {cost * 2 // 3} for {cost}: raised to {new_cost:g}, and no other moved over {others:.0%}"
        yield text, found["balanced"] and abs(new_cost / cost - 1) < NEAR and others <= HARDLY
    found = ask("balance", str(CASES / "circle.toml"), "--budget", "200")
    yield f"a circle: exit {found['exit']}. {found['verdict']}", found["exit"] == 1


def coverage(name: str, by_seed: list[list[tuple[float, float, float]]]) -> Trial:
    """Each seed has an estimate with its interval for each figure. A figure's long-run value is its mean."""
    held = []
    for figure in zip(*by_seed, strict=True):
        mean = statistics.mean(estimate for estimate, _, _ in figure)
        held += [low <= mean <= high for _, low, high in figure]
    return f"{name}: {sum(held)} of {len(held)} intervals held", statistics.mean(held) >= LEAST_COVERAGE


def intervals() -> Iterator[Trial]:
    """Both rosters have a unit type that is nearly worthless."""
    seeds = [("--seed", str(seed)) for seed in range(SEEDS)]
    prices = [ask("price", str(CASES / "four-units.toml"), "--budget", "300", *seed)["units"] for seed in seeds]
    names = [name for name in list(prices[0])[1:] if all(units[name]["fair_cost"] for units in prices)]
    ends = ["fair_cost", "low", "high"]
    yield coverage(
        f"prices of {names}", [[tuple(units[name][end] for end in ends) for name in names] for units in prices]
    )
    found = [ask("armies", str(CASES / "near-even.toml"), "--budget", "400", "--runs", "200", *seed) for seed in seeds]
    scores = [[(score["score"], score["low"], score["high"]) for score in pair_scores(armies)] for armies in found]
    yield coverage("factions' scores", scores)


def main() -> None:
    parts = {"games": games, "planted": planted, "intervals": intervals}
    have_passed = []
    for part in sys.argv[1:] or parts:
        for text, has_passed in parts[part]():
            print(text if has_passed else f"{text}  FALLS SHORT", flush=True)
            have_passed.append(has_passed)
    sys.exit(0 if all(have_passed) else 1)


if __name__ == "__main__":
    main()
