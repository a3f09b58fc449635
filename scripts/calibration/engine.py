"""Plays scenarios with the built command, under a candidate's values."""

import csv
import io
import json
import os
import subprocess
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
SCENARIOS = PROJECT / "scenarios"
COMMAND = os.environ.get("BATTLESIM", str(PROJECT / "target/release/battlesim"))


@dataclass(frozen=True)
class Candidate:
    """Values for the rosters and the constants. The scales multiply the attacks of the edition 1 rosters."""

    melee_scale: float
    shot_scale: float
    constants: tuple[tuple[str, float], ...]

    def assignments(self, roster: str) -> list[str]:
        units = tomllib.loads((SCENARIOS / "edition-1" / roster).read_text())["units"]
        values = {f"constants.{name}": value for name, value in self.constants}
        for name, unit in units.items():
            if unit.get("range", 1) > 1:
                values[f"units.{name}.attack"] = unit["attack"] * self.shot_scale
                values[f"units.{name}.melee_attack"] = unit["melee_attack"] * self.melee_scale
            else:
                values[f"units.{name}.attack"] = unit["attack"] * self.melee_scale
        return [f"{path}={value:g}" for path, value in values.items()]

    def __str__(self) -> str:
        values = [("melee scale", self.melee_scale), ("shot scale", self.shot_scale), *self.constants]
        return ", ".join(f"{name} {value:g}" for name, value in values)


def run(scenario: str, candidate: Candidate, flags: Sequence[str]) -> str:
    command = [COMMAND, "run", "-", *flags]
    for assignment in candidate.assignments(tomllib.loads(scenario)["roster"]):
        command += ["--set", assignment]
    played = subprocess.run(command, input=scenario, cwd=SCENARIOS, capture_output=True, text=True, check=False)
    if played.returncode != 0:
        raise SystemExit(played.stdout + played.stderr)
    return played.stdout


def summary(scenario: str, candidate: Candidate, runs: int, seed: int) -> Any:
    return json.loads(run(scenario, candidate, ["--runs", str(runs), "--seed", str(seed), "--json"]))


def rows(scenario: str, candidate: Candidate, runs: int) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(run(scenario, candidate, ["--runs", str(runs), "--out", "-"]))))
